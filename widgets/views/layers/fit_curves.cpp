#include "widgets/views/layers/fit_curves.h"

#include "core/document/reports.h"

namespace milliard {

void FitCurves::ask(const ViewSettings& view, const TableState& table, const std::vector<std::string>& selections) {
    const bool isWanted = view.density.fitDegree && !m_session.document().isProvisional();
    const auto receive = [this, selections](const Answers& answers) {
        if (answers.isSuperseded) {
            return;
        }
        m_error = answers.error;
        for (std::size_t index = 0; index < answers.each.size(); ++index) {
            m_curves.push_back({selections[index], answers.each[index].as<Fit>()});
        }
        m_onChange();
    };
    if (m_asker.ask(isWanted ? fitReport(table, fitOf(view), selections).queries : std::vector<Query>(), receive,
                    Digest().with(std::string_view(scriptList(selections)))) ||
        !isWanted) {
        m_curves.clear();
        m_error.clear();
    }
}

void FitCurves::paint(QPainter& painter, const Fit& fit, const Projection& projection, const QColor& colour,
                      const Inks& inks) {
    const QRectF& area = projection.area;
    QPolygonF curve;
    QPolygonF band;
    for (int offset = 0; !fit.coefficients.empty() && offset < area.width() + 2; offset += 2) {
        const double x = projection.pointAt({area.left() + offset, 0}).x;
        const auto pixelAt = [&](double y) {
            return QPointF(area.left() + offset, std::clamp(projection.pixelOf({x, y}).y(), -1e5, 1e5));
        };
        const double error = std::isfinite(fit.errorAt(x)) ? fit.errorAt(x) : 0;
        curve << pixelAt(fit.valueAt(x));
        band.prepend(pixelAt(fit.valueAt(x) - error));
        band.append(pixelAt(fit.valueAt(x) + error));
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(translucent(colour, 0.25));
    painter.drawPolygon(band);
    for (const QPen& pen : {QPen(translucent(inks.paper, 0.7), 3.5), QPen(colour, 1.6)}) {
        painter.setPen(pen);
        painter.drawPolyline(curve);
    }
    painter.restore();
}

} // namespace milliard
