#include "widgets/look/colour_maps.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"
#include "widgets/views/dashboard/dashboard_view.h"

#include <numeric>

namespace milliard {
namespace {

Interval heightsIn(const BarChart& chart) {
    Interval range{0, 0};
    for (const BarChart::Series& series : chart.series) {
        for (const double height : series.heights) {
            range = std::isfinite(height) ? range.including(height) : range;
        }
    }
    return range.size() > 0 ? range : Interval{0, 1};
}

} // namespace

QString DashboardView::barLabel(const BarChart& chart, std::size_t bar) {
    // The last digits of such a key as floor(x / 0.1) * 0.1 are only rounding.
    const auto* real = std::get_if<double>(&chart.values[bar]);
    const QString text =
        qt(real != nullptr && chart.key.type == DataType::Float64 ? fmt::format("{:.14g}", *real) : chart.textOf(bar));
    return chart.key.type == DataType::String || chart.key.type == DataType::Time ? text.simplified()
                                                                                  : QString(text).replace('-', "−");
}

QString DashboardView::heightText(double height) const {
    return std::isnan(height)             ? ""
           : settings().density.isCount() ? countText(std::llround(height))
                                          : numberText(height, 4);
}

void DashboardView::paintOnData(QPainter& painter, bool /*isFigure*/) const {
    painter.setFont(smallFont(font()));
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (std::size_t chart = 0; chart < charts().size(); ++chart) {
        painter.save();
        paintChart(painter, chart);
        painter.restore();
    }
    paintLegendLine(painter);
}

/// Above the charts, where it hides no bar.
void DashboardView::paintLegendLine(QPainter& painter) const {
    const Inks inks(palette());
    const int line = painter.fontMetrics().height();
    QRect room(canvas().plotArea().topLeft() + QPoint(line / 2, 0), QSize(canvas().plotArea().width(), line));
    for (std::size_t layer = 0; !charts().empty() && layer < m_layers.size(); ++layer) {
        const std::vector<std::int64_t>& rows = m_charts[0].series[layer].rows;
        const std::int64_t total = std::accumulate(rows.begin(), rows.end(), std::int64_t{0});
        const std::optional<QColor> colour = colourOf(m_layers[layer]);
        if (colour) {
            painter.fillRect(room.left(), room.center().y() - 3, 9, 9, *colour);
            room.adjust(13, 0, 0, 0);
        }
        const QString text = layer > 0 ? qt(m_layers[layer]) + "  " + countText(total)
                             : settings().density.isCount()
                                 ? rowsText(total)
                                 : qt(settings().density.statistic.text()) + " of " + rowsText(total);
        if (colour || layer == 0) {
            painter.setPen(layer == 0 ? inks.faint : inks.text);
            painter.drawText(room, Qt::AlignVCenter, text);
            room.adjust(painter.fontMetrics().horizontalAdvance(text) + line, 0, 0, 0);
        }
    }
}

void DashboardView::paintChart(QPainter& painter, std::size_t index) const {
    const Inks inks(palette());
    const BarChart& chart = m_charts[index];
    const Frame frame = frameOf(index);
    const QFontMetricsF metrics(painter.font());
    const double gap = metrics.height() / 3;
    const bool isEmpty = chart.values.empty();
    const std::size_t first = isEmpty ? 0 : barAt(index, frame.lines.top());
    const std::size_t end = isEmpty ? 0 : barAt(index, frame.lines.bottom() - 1) + 1;

    const QString extent = end - first < chart.values.size()
                               ? QString("%1–%2 of %3").arg(first + 1).arg(end).arg(countText(std::ssize(chart.values)))
                               : "";
    const std::string& label = settings().axis(static_cast<Direction>(index)).label;
    painter.setPen(inks.faint);
    painter.drawText(frame.heading, Qt::AlignRight | Qt::AlignVCenter, extent);
    painter.setPen(inks.text);
    painter.drawText(frame.heading, Qt::AlignVCenter,
                     metrics.elidedText(label.empty() ? titleOf(chart.key) : qt(label), Qt::ElideRight,
                                        frame.heading.width() - metrics.horizontalAdvance(extent) - gap));
    painter.fillRect(frame.lines, inks.paper);
    painter.setPen(translucent(inks.rule, 0.5));
    painter.drawRect(frame.lines.adjusted(0, -1, -1, 0));
    painter.setClipRect(frame.lines, Qt::IntersectClip);

    const auto everyNth = static_cast<std::size_t>(std::ceil(metrics.height() / frame.pitch - 0.01));
    const Interval heights = heightsIn(chart);
    std::vector<std::pair<std::size_t, QColor>> shown{{0, {}}};
    for (std::size_t layer = 1; layer < m_layers.size(); ++layer) {
        if (const std::optional<QColor> colour = colourOf(m_layers[layer])) {
            shown.emplace_back(layer, *colour);
        }
    }
    shown[0].second =
        mixed(inks.paper, shown.size() > 1 ? inks.text : mixed(colourMapNamed("magma").stops[9], inks.text, 0.1),
              shown.size() > 1 ? 0.25 : 0.75);
    // Beside a bar stands the number of the one selection on show, in its colour, if that has rows there.
    const auto numberedLayer = [&](std::size_t bar) {
        return shown.size() == 2 && chart.series[shown[1].first].rows[bar] > 0 ? shown[1].first : 0;
    };
    const auto numberOf = [&](std::size_t bar) { return heightText(chart.series[numberedLayer(bar)].heights[bar]); };

    // Without its label, the bar of the nulls would pass for the next value.
    const std::size_t nullBar = !isEmpty && chart.values.back() == Value() ? chart.values.size() - 1 : SIZE_MAX;
    const auto isLabelled = [&](std::size_t bar) {
        return bar == nullBar || (bar % everyNth == everyNth / 2 && nullBar - bar >= everyNth + everyNth / 2);
    };

    double labelWidth = 0;
    double numberWidth = metrics.horizontalAdvance(heightText(heights.high));
    for (std::size_t bar = first; bar < end; ++bar) {
        if (isLabelled(bar)) {
            labelWidth = std::max(
                labelWidth, std::min(metrics.horizontalAdvance(barLabel(chart, bar)) + 1, 0.4 * frame.lines.width()));
            numberWidth = std::max(numberWidth, everyNth == 1 ? metrics.horizontalAdvance(numberOf(bar)) : 0);
        }
    }
    const Interval across{frame.lines.left() + labelWidth + 2 * gap, frame.lines.right() - numberWidth - 2 * gap};

    const std::vector<double>& base = chart.series[0].heights;
    const std::size_t tallest = std::ranges::find(base, heights.high) - base.begin();

    // Selections share the thickness of a bar. A part of a count lies within it, but a mean may reach beyond.
    const auto lanes = static_cast<double>(shown.size() - (settings().density.isCount() ? 1 : 0));
    const double margin = frame.pitch >= 4 ? 0.1 * frame.pitch : 0;
    // Lanes of less than a pixel would show as false stripes.
    const bool overlap = lanes > 1 && frame.pitch - 2 * margin < 1.5 * lanes;
    for (std::size_t bar = first; bar < end; ++bar) {
        const QRectF line = lineOf(index, bar);
        for (std::size_t place = 0; place < shown.size(); ++place) {
            const bool isWhole = place == 0 || overlap;
            const double thickness = (line.height() - 2 * margin) / (isWhole ? 1 : lanes);
            const double height = chart.series[shown[place].first].heights[bar];
            const Interval sides =
                Interval::between(across.at(heights.fractionOf(0)),
                                  across.at(heights.fractionOf(std::clamp(height, heights.low, heights.high))));
            if (!std::isnan(height)) {
                painter.fillRect(QRectF(sides.low,
                                        line.top() + margin + thickness * static_cast<double>(isWhole ? 0 : place - 1),
                                        std::max(sides.size(), 1.0), thickness),
                                 translucent(shown[place].second, overlap && place > 0 ? 0.6 : 1));
            }
        }
        const double top =
            std::clamp(line.center().y() - metrics.height() / 2, frame.lines.top() - (everyNth > 1 ? 0 : line.height()),
                       std::max(frame.lines.bottom() - (everyNth > 1 ? metrics.height() : 0), frame.lines.top()));
        const QRectF text(line.left() + gap, top, line.width() - 2 * gap, metrics.height());
        const bool hasShifted = std::abs(text.center().y() - line.center().y()) > gap;
        if (isLabelled(bar) && (!hasShifted || bar == nullBar)) {
            painter.setPen(chart.values[bar] == Value() ? inks.faint : inks.text);
            painter.drawText(QRectF(text.topLeft(), QSizeF(labelWidth, text.height())),
                             Qt::AlignRight | Qt::TextDontClip,
                             metrics.elidedText(barLabel(chart, bar), Qt::ElideMiddle, labelWidth));
        }
        if (everyNth == 1 || bar == tallest) {
            const bool isOfSelection = everyNth == 1 && numberedLayer(bar) != 0;
            painter.setPen(isOfSelection ? mixed(shown[1].second, inks.text, 0.25) : inks.faint);
            painter.drawText(text, Qt::AlignRight, everyNth == 1 ? numberOf(bar) : heightText(base[bar]));
        }
    }
}

} // namespace milliard
