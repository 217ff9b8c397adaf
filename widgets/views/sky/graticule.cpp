#include "widgets/views/sky/graticule.h"

#include "widgets/drawing/strokes.h"
#include "widgets/look/wording.h"
#include "widgets/views/annotations.h"
#include "widgets/views/layers/layer_plan.h"

namespace milliard {
namespace {

double stepAbove(double least) {
    for (const double step : {90, 60, 30, 15}) {
        if (least > (step == 15 ? 10 : step == 90 ? 75 : step / 2)) {
            return step;
        }
    }
    const double below = roundedDown(least);
    return roundedDown(2.6 * below);
}

/// In degrees or hours.
double sexagesimalStepAbove(double least) {
    for (const double unit : {3600, 60}) {
        for (const double parts : {1, 2, 3, 5, 10, 15, 20, 30}) {
            if (parts / unit >= least) {
                return least * 3600 < 0.5 ? stepAbove(least * 3600) / 3600 : parts / unit;
            }
        }
    }
    return least > 3 ? 6 : std::ceil(least);
}

int decimalsOf(double step) {
    return std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-9)));
}

/// With only the fields that multiples of `step` need.
QString sexagesimalText(double value, double step, QStringView marks) {
    const double seconds = std::round(value * 3600e4) / 1e4;
    QString text = QString::number(std::floor(seconds / 3600)) + marks[0];
    if (step < 0.99) {
        text += QString("%1").arg(std::fmod(std::floor(seconds / 60), 60), 2, 'f', 0, '0') + marks[1];
    }
    if (const int decimals = decimalsOf(step * 3600); step * 60 < 0.99) {
        text +=
            QString("%1").arg(std::fmod(seconds, 60), decimals > 0 ? 3 + decimals : 2, 'f', decimals, '0') + marks[2];
    }
    return text;
}

/// In degrees, from the view's middle to the furthest that it shows.
double reachOf(const SkyWindow& window) {
    const QRectF& area = window.projection.area;
    double reach = 0;
    for (int column = 0; column <= 8; ++column) {
        for (int row = 0; row <= 8; ++row) {
            const QPointF pixel = area.topLeft() + QPointF(area.width() * column / 8, area.height() * row / 8);
            reach = std::max(reach, angleBetween(unitVector(window.pose.centre), window.directionNear(pixel)));
        }
    }
    return 1.15 * reach / degree;
}

} // namespace

std::array<QString, 2> coordinateNames(SkyFrame frame) {
    return frame == SkyFrame::Equatorial ? std::array<QString, 2>{"RA", "Dec"}
           : frame == SkyFrame::Galactic ? std::array<QString, 2>{"l", "b"}
                                         : std::array<QString, 2>{"λ", "β"};
}

Graticule::Graticule(const SkyWindow& window, const QFontMetricsF& metrics, bool isFramed)
    : m_window(window), m_metrics(metrics), m_isFramed(isFramed),
      m_isSexagesimal(window.settings.shown == SkyFrame::Equatorial && window.pose.field < 8) {
    const SkyPosition centre = skyPosition(window.chart.toShown()(unitVector(window.pose.centre)));
    const double reach = reachOf(window);
    const Interval latitudes = Interval{centre.latitude - reach, centre.latitude + reach}.clippedTo({-90, 90});
    const double sideways = std::abs(centre.latitude) + reach >= 90
                                ? 180
                                : std::asin(std::sin(reach * degree) / std::cos(centre.latitude * degree)) / degree;
    const Interval longitudes{centre.longitude - sideways, centre.longitude + sideways};

    constexpr double mostLines = 40;
    const double wanted =
        std::max(4.5 * metrics.height() * window.degreesPerPixel(), window.pose.field > 90 ? 20.0 : 0);
    const double latitudeStep = std::min(
        (m_isSexagesimal ? sexagesimalStepAbove : stepAbove)(std::max(0.8 * wanted, latitudes.size() / mostLines)),
        30.0);
    const double narrowing = std::max(std::cos(centre.latitude * degree), std::sin(std::min(reach, 90.0) * degree / 2));
    const double leastLongitudeStep = std::max(wanted / narrowing, longitudes.size() / mostLines);
    const double longitudeStep =
        m_isSexagesimal ? 15 * sexagesimalStepAbove(1.3 * leastLongitudeStep / 15) : stepAbove(leastLongitudeStep);

    // Labels keep north of the equator, off the Galaxy's plane and the Magellanic Clouds.
    const double nearest = std::round(centre.latitude / latitudeStep) * latitudeStep;
    const double middleLatitude =
        std::clamp(nearest != 0 ? nearest : latitudeStep, latitudeStep - 90, 90 - latitudeStep);
    const double middleLongitude = std::round(centre.longitude / longitudeStep) * longitudeStep;
    for (auto step = std::llround(std::ceil(longitudes.low / longitudeStep));
         static_cast<double>(step) * longitudeStep < longitudes.high - 1e-9; ++step) {
        addLine(Direction::X, static_cast<double>(step) * longitudeStep, longitudeStep, latitudes, middleLatitude);
    }
    for (auto step = std::llround(std::ceil(latitudes.low / latitudeStep));
         static_cast<double>(step) * latitudeStep <= latitudes.high; ++step) {
        addLine(Direction::Y, static_cast<double>(step) * latitudeStep, latitudeStep, longitudes,
                window.chart.isGlobe() ? middleLongitude : 180 - 1e-6);
    }
}

void Graticule::addLine(Direction direction, double value, double step, Interval span, double labelledAt) {
    const bool isMeridian = direction == Direction::X;
    if (isMeridian ? !m_window.chart.isGlobe() && std::abs(std::remainder(value, 360)) == 180 : std::abs(value) == 90) {
        return;
    }
    const auto directionAt = [&](double along) {
        return m_window.chart.toShown().undone(
            unitVector(isMeridian ? SkyPosition{value, along} : SkyPosition{along, value}));
    };
    const int pieces = isMeridian ? 6 : 120;
    std::vector<SkyPosition> path;
    for (int piece = 0; piece <= pieces; ++piece) {
        path.push_back(skyPosition(directionAt(span.at(static_cast<double>(piece) / pieces))));
    }
    QList<QPolygonF> lines;
    for (const QPolygonF& line : m_window.linesAlong(path)) {
        lines << partsWithin(line, m_window.projection.area);
    }
    m_lines << lines;

    const double shown = isMeridian ? std::abs(value - 360 * std::floor(value / 360 + 1e-12)) : value;
    const QString sign = isMeridian || std::abs(value) < step / 2 ? "" : value > 0 ? "+" : "−";
    const QString number = !m_isSexagesimal ? QString::number(std::abs(shown), 'f', decimalsOf(step)) + "°"
                           : isMeridian     ? sexagesimalText(shown / 15, step / 15, u"ʰᵐˢ")
                                            : sexagesimalText(std::abs(shown), step, u"°′″");
    addLabel(direction, sign + number, lines, m_window.pixelOf(directionAt(labelledAt)));
}

void Graticule::addLabel(Direction direction, const QString& text, const QList<QPolygonF>& lines,
                         std::optional<QPointF> inside) {
    const QRectF& area = m_window.projection.area;
    const bool isMeridian = direction == Direction::X;
    std::optional<QPointF> atEdge;
    for (const QPolygonF& line : lines) {
        for (const QPointF end : {line.front(), line.back()}) {
            atEdge = std::abs(isMeridian ? end.y() - area.bottom() : end.x() - area.left()) < 0.01 ? end : atEdge;
        }
    }
    QRectF place(QPointF(), m_metrics.size(0, text));
    if (atEdge && isMeridian) {
        place.moveCenter(*atEdge + QPointF(0, m_isFramed ? place.height() : -0.6 * place.height()));
    } else if (atEdge) {
        place.moveCenter(*atEdge + QPointF((m_isFramed ? -1 : 1) * (place.width() / 2 + 3), 0));
    } else if (!inside || m_isFramed) {
        return;
    } else if (isMeridian || m_window.chart.isGlobe()) {
        place.moveCenter(*inside +
                         QPointF(isMeridian ? 0 : place.width() / 2 + 3, (isMeridian ? 0.6 : -0.5) * place.height()));
    } else {
        // Outside the limb, along its normal.
        const Point point = m_window.projection.pointAt(*inside);
        const QPointF normal = QLineF({}, {point.x / 4, -point.y}).unitVector().p2();
        place.moveCenter(*inside + QPointF(normal.x() * (0.5 * place.width() + 4), normal.y() * 0.75 * place.height()));
    }
    const bool isTick = atEdge && m_isFramed;
    if ((!isTick && !area.contains(place)) || std::ranges::any_of(m_labels, [&](const Label& label) {
            return label.place.intersects(place.adjusted(-3, 0, 3, 0));
        })) {
        return;
    }
    m_labels.push_back({place, isTick ? QString() : text});
    if (isTick) {
        Ticks& ticks = m_ticks.at(static_cast<std::size_t>(direction));
        ticks.places << (isMeridian ? (atEdge->x() - area.left()) / area.width()
                                    : (area.bottom() - atEdge->y()) / area.height());
        ticks.labels << text;
    }
}

void Graticule::paint(QPainter& painter, const Inks& inks) const {
    painter.save();
    painter.setFont(smallFont(painter.font()));
    const bool hasGrid = m_window.settings.hasGrid;
    // A middle grey shows on the faintest bins and on the densest.
    painter.setPen(QPen(QColor(140, 142, 152, 140), 0.7));
    for (const QPolygonF& line : hasGrid ? m_lines : QList<QPolygonF>()) {
        painter.drawPolyline(line);
    }

    QPolygonF limb;
    for (int angle = 0; angle <= 720 && !m_window.isFilled() && m_window.pose.field > 10; ++angle) {
        limb << m_window.projection.pixelOf({m_window.chart.limb().x * std::cos(angle * degree / 2),
                                             m_window.chart.limb().y * std::sin(angle * degree / 2)});
    }
    painter.setPen(QPen(mixed(inks.rule, inks.faint, 0.5), 1.2));
    for (const QPolygonF& part : partsWithin(limb, m_window.projection.area)) {
        painter.drawPolyline(part);
    }

    for (const Label& label : m_labels) {
        if (hasGrid && !label.text.isEmpty()) {
            const bool isOnSky =
                m_window.chart.directionAt(m_window.projection.pointAt(label.place.center())).has_value();
            painter.setPen(Qt::NoPen);
            painter.setBrush(translucent(inks.paper, isOnSky ? 0.55 : 0));
            painter.drawRoundedRect(label.place.adjusted(-2, 0.5, 2, -0.5), 3, 3);
            painter.setPen(isOnSky ? inks.text : inks.faint);
            painter.drawText(label.place, Qt::AlignCenter | Qt::TextDontClip, label.text);
        }
    }
    if (hasGrid && !m_isFramed) {
        // No axis names the coordinates.
        paintChip(painter, m_window.projection.area, Qt::AlignTop | Qt::AlignRight,
                  qt(skyFrameNames.at(static_cast<std::size_t>(m_window.settings.shown))), inks.faint, inks);
    }
    paintScaleBar(painter, inks);
    painter.restore();
}

void Graticule::paintScaleBar(QPainter& painter, const Inks& inks) const {
    const QRectF& area = m_window.projection.area;
    const double perPixel =
        angleBetween(m_window.directionNear(area.center()), m_window.directionNear(area.center() + QPointF(1, 0))) /
        degree;
    // Over a wider field no one scale holds.
    if (!m_window.isFilled() || m_window.pose.field > 60) {
        return;
    }
    const double longest = perPixel * std::min(area.width() / 4, 110.0);
    const auto [perDegree, unit] = longest >= 1        ? std::pair(1, "°")
                                   : longest * 60 >= 1 ? std::pair(60, "′")
                                                       : std::pair(3600, "″");
    const double amount = roundedDown(longest * perDegree);
    const QPointF end = area.bottomRight() - QPointF(12, m_isFramed ? 10 : 10 + m_metrics.height());
    const QPointF start = end - QPointF(amount / perDegree / perPixel, 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(translucent(inks.paper, 0.78));
    painter.drawRoundedRect(QRectF(start - QPointF(6, m_metrics.height() + 3), end + QPointF(6, 5)), 3, 3);
    painter.setPen(QPen(inks.text, 1.6, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(start, end);
    painter.drawText(QRectF(start - QPointF(0, m_metrics.height() + 2), end), Qt::AlignHCenter | Qt::TextDontClip,
                     numberText(amount, 3) + unit);
}

} // namespace milliard
