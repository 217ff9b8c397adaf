#include "widgets/views/layers/overlays.h"

#include "widgets/look/wording.h"

#include <QPainter>

namespace milliard {

void Overlays::ask(const LayerSetting& setting, const std::function<LayerPlan(const LayerSettings&)>& planFor) {
    const std::vector<LayerSettings>& layers = setting.view.layers;
    while (m_overlays.size() != layers.size()) {
        m_overlays.size() > layers.size() ? m_overlays.pop_back()
                                          : static_cast<void>(m_overlays.emplace_back(m_session));
    }
    Digest axes;
    for (const Direction direction : setting.view.directions()) {
        axes = axes.with(setting.resolved(setting.view.axis(direction).coordinate()).digest());
    }
    Digest looks = Digest().with(setting.inks.text.rgb()).with(setting.view.density.minimumCount);
    for (const LayerSetting::Group& group : setting.groups) {
        looks = looks.with(std::string_view(group.name)).with(group.colour.value_or(QColor()).rgb());
    }

    auto overlay = m_overlays.begin();
    for (const LayerSettings& layer : layers) {
        const Digest subject = axes.with(std::string_view(layer.script()));
        if (std::exchange(overlay->subject, subject) != subject) {
            overlay->asker.stop();
            overlay->drawing = {};
        }
        follow(*overlay++, planFor(layer), std::string(layer.name()), looks);
    }
}

void Overlays::follow(Overlay& overlay, LayerPlan plan, const std::string& name, const Digest& looks) {
    if (plan.queries.empty()) {
        overlay.drawing = plan.draw({});
        return;
    }
    // What has no estimates would only hold up the drag.
    if (m_session.document().isProvisional() && !plan.queries[0].wantsEstimates) {
        return;
    }
    const auto receive = [this, &overlay, name, draw = std::move(plan.draw)](const Answers& answers) {
        overlay.drawing = answers.error.empty() ? draw(answers.each)
                                                : LayerDrawing{.problems = {qt("No " + name + ": " + answers.error)}};
        m_onChange();
    };
    overlay.asker.ask(std::move(plan.queries), receive, looks);
}

void Overlays::stop() {
    for (Overlay& overlay : m_overlays) {
        overlay.asker.stop();
    }
}

void Overlays::explain(std::vector<LegendEntry>& legend, QStringList& problems) const {
    for (const Overlay& overlay : m_overlays) {
        legend.insert(legend.end(), overlay.drawing.legend.begin(), overlay.drawing.legend.end());
        problems << overlay.drawing.problems;
    }
}

void Overlays::paint(QPainter& painter, const Placement& placement) const {
    for (const Overlay& overlay : m_overlays) {
        painter.save();
        overlay.drawing.paint(painter, placement);
        painter.restore();
    }
}

} // namespace milliard
