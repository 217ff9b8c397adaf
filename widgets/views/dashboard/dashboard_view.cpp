#include "widgets/views/dashboard/dashboard_view.h"

#include "core/document/bin_list.h"
#include "widgets/look/wording.h"
#include "widgets/views/hand/plane_pane.h"
#include "widgets/views/hand/region_editor.h"

namespace milliard {
namespace {

/// It has no coordinates: the wheel scrolls, and nothing is drawn or picked on it.
class BarsPane : public PlanePane {
public:
    explicit BarsPane(DashboardView& dashboard)
        : PlanePane(dashboard, dashboard.projection(), Expression(), Expression()), m_dashboard(dashboard) {}

    void pull(const Pull& pull) const override {
        m_dashboard.scroll(pull.anchor, (pull.from.y() - pull.to.y()) / area().height());
    }
    void zoom(QPointF pixel, double factor) const override { m_dashboard.scroll(pixel, std::log(factor)); }
    std::optional<QPointF> pixelOfRow(std::span<const double> /*coordinates*/) const override { return std::nullopt; }
    std::optional<Region> adopted(const Region& /*region*/) const override { return std::nullopt; }

private:
    DashboardView& m_dashboard;
};

} // namespace

std::vector<PanePtr> DashboardView::panes() {
    return {std::make_shared<BarsPane>(*this)};
}

void DashboardView::ask() {
    const std::vector<Layer> shown = layers();
    std::vector<Expression> cuts;
    std::vector<std::string> names(1);
    for (const Layer& layer : std::span(shown).subspan(1)) {
        cuts.push_back(resolved(table().findSelection(names.emplace_back(layer.name))->rows()));
    }
    const BarChartPlan plan(table(), settings(), cuts, m_knowsSizes ? charts() : std::span<const BarChart>());

    // The same phantoms serve every brush, so the queries alone do not tell that one has moved.
    std::vector<Layer> asked = shown;
    for (Layer& layer : asked) {
        layer.name += layer.where.value_or(Expression()).digest().hex();
    }
    askForGrids(plan.queries(), asked, [this, plan, names, keys = axesKey()](const Answers& answers) {
        if (std::exchange(m_keys, keys) != keys) {
            m_scrolled.clear();
        }
        m_charts = plan.charts(answers.each);
        m_layers = names;
        m_knowsSizes = answers.each[0].isFinal();
        const std::int64_t rows = answers.each[0].as<Aggregates>()->rows;
        account({.inside = rows}, rows);
    });
}

void DashboardView::draw() {
    canvas().room().hasLabels = false;
    canvas().setPanels({});
    setScene({.hasPaper = false});
}

DashboardView::Frame DashboardView::frameOf(std::size_t chart) const {
    const double line = QFontMetricsF(smallFont(font())).height();
    const QRectF area = QRectF(canvas().plotArea()).adjusted(line / 2, 1.4 * line, line, 0);
    const auto count = static_cast<int>(m_charts.size());
    // Lines of text want width, so there are as many columns as can be about as wide as they are high, or wider.
    const int wanted =
        std::clamp(qRound(std::sqrt(count * area.width() / (1.1 * std::max(area.height(), 1.0)))), 1, count);
    const int rows = (count + wanted - 1) / wanted;
    const int columns = (count + rows - 1) / rows;
    const QSizeF step(area.width() / columns, area.height() / rows);
    const int row = static_cast<int>(chart) / columns;
    const QRectF cell(area.topLeft() + QPointF(static_cast<int>(chart) % columns * step.width(), row * step.height()),
                      step - QSizeF(line, line / 3));

    Frame frame{QRectF(cell.topLeft(), QSizeF(cell.width(), 1.3 * line)), cell.adjusted(0, 1.3 * line, 0, 0)};
    const auto bars = static_cast<double>(m_charts[chart].values.size());
    frame.pitch = std::clamp(frame.lines.height() / std::max(bars, 1.0),
                             m_charts[chart].key.type == DataType::String ? line : 1.0, 1.7 * line);
    if (bars * frame.pitch > frame.lines.height() + 0.5) {
        // No line is cut in half until the chart is scrolled.
        frame.pitch = frame.lines.height() / std::max(std::floor(frame.lines.height() / frame.pitch), 1.0);
        frame.pitch = std::max(frame.pitch, 1.0);
    }
    const auto scrolled = m_scrolled.find(chart);
    frame.scrolled = scrolled == m_scrolled.end()
                         ? 0
                         : std::clamp(scrolled->second, 0.0, std::max(bars * frame.pitch - frame.lines.height(), 0.0));
    return frame;
}

QRectF DashboardView::lineOf(std::size_t chart, std::size_t bar) const {
    const Frame frame = frameOf(chart);
    return {frame.lines.left(), frame.lines.top() - frame.scrolled + static_cast<double>(bar) * frame.pitch,
            frame.lines.width(), frame.pitch};
}

std::size_t DashboardView::barAt(std::size_t chart, double y) const {
    const QRectF first = lineOf(chart, 0);
    return static_cast<std::size_t>(
        std::clamp((y - first.top()) / first.height(), 0.0, static_cast<double>(m_charts[chart].values.size()) - 1));
}

std::optional<DashboardView::Spot> DashboardView::spotAt(QPointF pixel) const {
    for (std::size_t chart = 0; chart < charts().size(); ++chart) {
        if (frameOf(chart).lines.contains(pixel) && pixel.y() < lineOf(chart, m_charts[chart].values.size()).top()) {
            return Spot{chart, barAt(chart, pixel.y())};
        }
    }
    return std::nullopt;
}

void DashboardView::scroll(QPointF pixel, double share) {
    if (const std::optional<Spot> spot = spotAt(pixel)) {
        const Frame frame = frameOf(spot->chart);
        m_scrolled[spot->chart] = frame.scrolled + share * frame.lines.height();
        refresh();
    }
}

void DashboardView::goHome() {
    m_scrolled.clear();
    refresh();
}

void DashboardView::pickAt(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    if (const std::optional<Drag> drag = grabAt(pixel, modifiers)) {
        drag->finish();
    }
}

std::optional<Drag> DashboardView::grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers) {
    const std::optional<Spot> spot = spotAt(pixel);
    if (!spot || session().table() == nullptr || session().table()->id != table().id) {
        return std::nullopt;
    }
    const auto select = session().selector(combineFor(modifiers, session().combine()), "Select Bars");
    const auto end = std::make_shared<std::size_t>(spot->bar);
    const auto command = [this, select, spot, end, keys = m_keys] {
        const BarChart& chart = m_charts.at(spot->chart);
        if (keys != m_keys || std::max(spot->bar, *end) >= chart.values.size()) {
            milliard::fail("the bars have changed under the drag");
        }
        const Expression& key = settings().axis(static_cast<Direction>(spot->chart)).expression;
        return select(Selection(chart.conditionFor(key, std::min(spot->bar, *end), std::max(spot->bar, *end))));
    };
    return Drag{[this, command, spot, end](QPointF place) {
                    *end = barAt(spot->chart, place.y());
                    session().attempt([&] { session().document().preview(command()); });
                },
                [this, command] { session().attempt([&] { session().document().run(command()); }); },
                [this] { session().document().dropPreview(); }};
}

QString DashboardView::readoutAt(QPointF pixel) const {
    const std::optional<Spot> spot = spotAt(pixel);
    if (!spot) {
        return {};
    }
    const BarChart& chart = m_charts[spot->chart];
    QString text = qt(chart.key.name) + " " + barLabel(chart, spot->bar);
    for (std::size_t layer = 0; layer < m_layers.size(); ++layer) {
        const BarChart::Series& series = chart.series[layer];
        text += "    " + rowsText(series.rows[spot->bar]) + (layer == 0 ? " here" : " in " + qt(m_layers[layer])) +
                (settings().density.isCount() || series.rows[spot->bar] == 0
                     ? ""
                     : ": " + heightText(series.heights[spot->bar]));
    }
    return text;
}

void DashboardView::listBins(BinList& list) const {
    for (const BarChart& chart : charts()) {
        std::vector<std::string> labels(chart.values.size(), chart.key.name);
        list.appendText("key", labels);
        for (std::size_t bar = 0; bar < labels.size(); ++bar) {
            labels[bar] = chart.textOf(bar);
        }
        list.appendText("bar", labels);
        for (std::size_t layer = 0; layer < m_layers.size(); ++layer) {
            const BarChart::Series& series = chart.series[layer];
            list.appendCounts(m_layers[layer], std::vector<double>(series.rows.begin(), series.rows.end()));
            if (!settings().density.isCount()) {
                list.append({.name = layer == 0 ? "value" : "value_" + m_layers[layer],
                             .description = settings().density.statistic.text()},
                            series.heights);
            }
        }
    }
}

} // namespace milliard
