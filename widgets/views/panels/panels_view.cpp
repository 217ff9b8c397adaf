#include "widgets/views/panels/panels_view.h"

#include "widgets/look/wording.h"

namespace milliard {

QRect PanelsView::cellAt(int column, int row, int columns, int rows) const {
    constexpr int gap = 5;
    const QRect area = canvas().plotArea();
    const QSize step((area.width() + gap) / columns, (area.height() + gap) / rows);
    return {area.topLeft() + QPoint(column * step.width(), row * step.height()),
            (step - QSize(gap, gap)).expandedTo({2, 2})};
}

Projection PanelsView::projectionOf(const Panel& panel) const {
    const auto shown = [this](Direction direction) {
        const Interval own = range(direction);
        return settings().axis(direction).isFlipped ? Interval{own.high, own.low} : own;
    };
    return {panel.area, shown(panel.across), panel.upwards ? shown(*panel.upwards) : Interval{0, 1}};
}

Axis PanelsView::axisFor(Direction direction, int pixels, const Colouring& colouring) const {
    const double pixelsPerBin = colouring.leastPixels() > 0 ? colouring.leastPixels() : 1 / pixelRatio();
    return {
        resolved(settings().axis(direction).binned()),
        LatticeBins::forView(range(direction), std::max(pixels / pixelsPerBin, 1.0), facts(direction).profile.quantum)};
}

void PanelsView::keepLayers(const std::vector<Layer>& shown, const std::vector<std::vector<GridPtr>>& grids,
                            const std::vector<std::int64_t>& rows, const Colouring& colouring, double share) {
    const bool isAutomatic = settings().density.binPixels == 0;
    const auto isFew = [&](const std::vector<GridPtr>& layer) {
        return isAutomatic &&
               std::ranges::max(layer, {}, &Grid::inside)->inside <= mostMarkersIn(panels()[0].area.size());
    };
    const int levels =
        colouring.isCount() && isAutomatic && !isFew(grids[0]) ? levelsFor(grids[0], share, pixelRatio()) : 0;
    m_layers.clear();
    for (std::size_t index = 0; index < shown.size(); ++index) {
        m_layers.emplace_back(shown[index].name, grids[index], rows[index],
                              MapLayer::Style{.levels = isFew(grids[index]) ? 0 : levels,
                                              .minimumCount = index == 0 ? settings().density.minimumCount : 1,
                                              .isFew = isFew(grids[index])});
    }
    // Small selections go on top, where they can be seen.
    std::ranges::stable_sort(std::span(m_layers).subspan(1), std::greater(), &MapLayer::rows);
    m_colouring = colouring;
    m_axes = axesKey();
}

std::span<const MapLayer> PanelsView::mapLayers() const {
    return std::span(m_layers).first(m_axes == axesKey() ? m_layers.size() : 0);
}

std::optional<std::size_t> PanelsView::panelAt(QPointF pixel) const {
    const std::vector<Panel> all = panels();
    const auto found =
        std::ranges::find_if(all, [pixel](const Panel& panel) { return QRectF(panel.area).contains(pixel); });
    return found != all.end() ? std::optional<std::size_t>(found - all.begin()) : std::nullopt;
}

PlotCanvas::AxisLook PanelsView::lookOf(Direction direction, Qt::Orientation orientation, int pixels,
                                        bool isLabelled) const {
    PlotCanvas::AxisLook look = axisLook(direction, range(direction), orientation, std::max(pixels, 110));
    const QFontMetricsF metrics(smallFont(font()));
    for (qsizetype index = 0; index < look.ticks.labels.size(); ++index) {
        QString& label = look.ticks.labels[index];
        const double share = look.range.fractionOf(look.ticks.places[index]);
        // It would run into the next panel's.
        const bool sticksOut = 2 * std::min(share, 1 - share) * pixels + 4 <
                               (orientation == Qt::Horizontal ? metrics.horizontalAdvance(label) : metrics.ascent());
        label = isLabelled && !sticksOut ? label : QString();
    }
    return isLabelled ? look : PlotCanvas::AxisLook{look.range, {look.ticks.places, look.ticks.labels}};
}

void PanelsView::draw() {
    const std::span<const MapLayer> shown = mapLayers();
    if (shown.empty() && !m_layers.empty()) {
        // The last picture stays, with its axes, until there is a new one.
        return;
    }
    const Inks inks(palette());
    Scenery scenery{.hasPaper = false, .showsMore = settings().isList()};
    std::vector<std::optional<ColourScale>> scales(shown.size());
    for (std::size_t index = 1; index < shown.size(); ++index) {
        if (const std::optional<QColor> colour = colourOf(shown[index].selection)) {
            scales[index] = selectionScale(shown[index].spread, *colour);
            scenery.legend.push_back(
                {qt(shown[index].selection) + "  " + countText(shown[index].rows), scales[index]->ramp});
        }
    }
    if (!shown.empty()) {
        const bool isCount = m_colouring->isCount();
        const ColourScale scale =
            baseScale(shown[0].spread, {isCount, !scenery.legend.empty(), shown[0].style.isFew, m_colouring->middle()});
        scales[0] = settings().density.showsBins ? std::optional(scale) : std::nullopt;
        showColourBar(scales[0].value_or(ColourScale()), isCount ? "rows per bin" : m_colouring->title(), isCount);
    }

    std::vector<PlotCanvas::Panel> frames;
    m_pictures.clear();
    for (const Panel& panel : panels()) {
        frames.push_back({panel.area, lookOf(panel.across, Qt::Horizontal, panel.area.width(), panel.labelsX),
                          panel.upwards ? lookOf(*panel.upwards, Qt::Vertical, panel.area.height(), panel.labelsY)
                                        : PlotCanvas::AxisLook()});
        const std::size_t patch = m_pictures.size();
        Picture& picture = m_pictures.emplace_back(Picture{projectionOf(panel)});
        DensityScene scene{picture.projection, inks.paper, inks.margin};
        for (std::size_t index = 0; index < shown.size() && patch < shown[index].patches.size(); ++index) {
            const MapLayer& layer = shown[index];
            if (scales[index] && !layer.style.isFew) {
                scene.layers.push_back({layer.patches[patch].cells(), *scales[index]});
            } else if (scales[index]) {
                const double radius =
                    markerRadius(panel.area.size(), (shown[0].style.isFew ? shown[0] : layer).rows, 2);
                Markers& markers = picture.markers.emplace_back();
                for (const DensityMap::Spot& spot : layer.spots[patch]) {
                    markers.each.push_back({spot.place, scales[index]->colourOf(spot.value), radius});
                }
            }
        }
        picture.bins = scene.render(pixelRatio());
    }
    canvas().setPanels(frames);
    setScene(std::move(scenery));
}

void PanelsView::paintOnData(QPainter& painter, bool /*isFigure*/) const {
    for (const Picture& picture : m_pictures) {
        painter.drawImage(picture.projection.area, picture.bins);
        for (const Markers& markers : picture.markers) {
            Markers inside = markers;
            std::erase_if(inside.each, [&](const Markers::Marker& marker) {
                return !picture.projection.viewport().contains(marker.place);
            });
            inside.paint(painter, picture.projection);
        }
    }
}

QString PanelsView::readoutAt(QPointF pixel) const {
    const std::optional<std::size_t> index = panelAt(pixel);
    if (!index) {
        return {};
    }
    const Panel panel = panels()[*index];
    const Point place = projectionOf(panel).pointAt(pixel);
    const Point size = projectionOf(panel).pixelSize();
    QString text = coordinateText(panel.across, place.x, size.x) +
                   (panel.upwards ? "    " + coordinateText(*panel.upwards, place.y, size.y) : "");
    for (const MapLayer& layer : mapLayers()) {
        if (*index < layer.patches.size()) {
            const double value = layer.patches[*index].statisticAt(place);
            text += countsText(layer.selection, layer.patches[*index].countAt(place)) +
                    (std::isnan(value) ? "" : "    " + m_colouring->describe(value));
        }
    }
    return text;
}

} // namespace milliard
