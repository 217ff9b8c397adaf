#include "widgets/views/maps/map_view.h"

#include "widgets/look/wording.h"
#include <ranges>

namespace milliard {

std::vector<AxisSettings> MapView::withCategory(std::vector<AxisSettings> axes) const {
    if (settings().density.category) {
        axes.push_back({*settings().density.category});
    }
    return axes;
}

void MapView::hideEvent(QHideEvent* event) {
    m_clumpMarks.stop();
    ColouredView::hideEvent(event);
}

void MapView::askForMap() {
    m_clumpMarks.ask();
    const DensitySettings& density = settings().density;
    const Colouring colouring(settings(), table(), &allFacts().back());
    const bool isFinest =
        colouring.leastPixels() == 0 || (showsMarkers() && density.binPixels == 0 && !colouring.middle());
    const std::vector<std::vector<Axis>> patches = patchAxes(isFinest ? 1 / pixelRatio() : colouring.leastPixels());

    std::vector<Layer> shown = layers();
    // They would cover the very thing that is compared or coloured.
    std::erase_if(shown, [&](const Layer& layer) {
        return !layer.name.empty() &&
               (density.comparison || (density.category && density.category->mentions(layer.name)));
    });

    std::vector<Query> queries;
    std::size_t baseQueries = 0;
    for (const std::vector<Axis>& axes : patches) {
        const std::vector<Query> base = colouring.queriesFor(axes);
        baseQueries = base.size();
        queries.insert(queries.end(), base.begin(), base.end());
        for (const Layer& layer : std::span(shown).subspan(1)) {
            queries.push_back({table().table, layer.where, GridRequest{axes}});
        }
    }
    askForGrids(std::move(queries), shown, [=, this, axes = axesKey()](const Answers& answers) {
        std::vector<std::vector<GridPtr>> grids(shown.size());
        for (auto next = answers.each.begin(); next != answers.each.end();) {
            grids[0].push_back(colouring.combined({next, baseQueries}));
            next += static_cast<std::ptrdiff_t>(baseQueries);
            for (std::vector<GridPtr>& selection : std::span(grids).subspan(1)) {
                selection.push_back(next++->as<Grid>());
            }
        }
        receive({axes, colouring, answers.each[0].isFinal()}, shown, grids, answers.each[0].share);
    });
}

std::int64_t MapView::countInView(const std::vector<GridPtr>& grids) const {
    std::int64_t rows = 0;
    for (const GridPtr& grid : grids) {
        rows += rowsInView(*grid);
    }
    return rows;
}

void MapView::accountFor(const std::vector<GridPtr>& grids, std::int64_t rows) {
    // What is outside one patch may be inside another.
    const Grid& first = *grids[0];
    account({.inside = first.inside + first.outside, .null = first.null}, rows);
    m_counted = boxesInView();
}

void MapView::receive(Picture picture, const std::vector<Layer>& shown, const std::vector<std::vector<GridPtr>>& grids,
                      double share) {
    const std::int64_t baseRows = countInView(grids[0]);
    accountFor(grids[0], baseRows);
    const bool isSameSubject = m_picture && m_picture->hasSubjectOf(picture);
    // A deep zoom has few of the sample's rows, and the last picture, enlarged, tells more than they would.
    const bool isPoor = share < 0.05 && static_cast<double>(baseRows) * share < 20'000;
    if (isPoor && isSameSubject && m_backdrop->isExact && coversView(m_backdrop->layers[0])) {
        return;
    }

    const DensitySettings& density = settings().density;
    int levels = 0;
    for (std::size_t index = 0; index < shown.size(); ++index) {
        // While a lasso is drawn, only its own layer changes.
        const std::span<const MapLayer> before = isSameSubject ? mapLayers() : std::span<const MapLayer>();
        const auto earlier = std::ranges::find_if(before, [&](const MapLayer& layer) {
            return layer.selection == shown[index].name && layer.isMadeOf(grids[index]);
        });
        const std::int64_t rows = index == 0 ? baseRows : countInView(grids[index]);
        const bool isFew = rows <= mostMarkersIn(projection().area.size()) && density.binPixels == 0 &&
                           (index > 0 || !picture.colouring.middle());
        if (index == 0 && picture.colouring.isCount() && !isFew && density.binPixels == 0) {
            levels = earlier != before.end() && !earlier->style.isFew ? earlier->style.levels
                                                                      : levelsFor(grids[0], share, pixelRatio());
        }
        MapLayer::Style style{
            .levels = isFew ? 0 : levels, .minimumCount = index == 0 ? density.minimumCount : 1, .isFew = isFew};
        restyle(style, *grids[index][0]);
        picture.layers.push_back(earlier != before.end() && earlier->style == style
                                     ? *earlier
                                     : MapLayer(shown[index].name, grids[index], rows, style));
        picture.layers.back().rows = rows;
    }
    // Small selections go on top, where they can be seen.
    std::ranges::stable_sort(std::span(picture.layers).subspan(1), std::greater(), &MapLayer::rows);

    m_picture = std::make_shared<Picture>(std::move(picture));
    if (!m_backdrop || !m_backdrop->hasSubjectOf(*m_picture) ||
        m_picture->layers[0].area() >= m_backdrop->layers[0].area()) {
        m_backdrop = m_picture;
    }
}

// A small move needs no other bins, but brings other ones into view.
void MapView::recount() {
    // The sky's boxes reach far beyond the view, and may stay the same while it turns or zooms.
    if (status().state != ViewStatus::State::Exact || (!settings().isSky() && m_counted == boxesInView())) {
        return;
    }
    for (MapLayer& layer : m_picture->layers) {
        std::vector<GridPtr> grids(layer.patches.size());
        std::ranges::transform(layer.patches, grids.begin(), &DensityMap::grid);
        layer.rows = countInView(grids);
        if (layer.selection.empty()) {
            accountFor(grids, layer.rows);
        }
    }
}

bool MapView::coversView(const MapLayer& layer) const {
    return std::ranges::all_of(boxesInView(), std::bind_front(&MapLayer::covers, &layer));
}

ColourScale MapView::scaleOf(const Picture& picture, bool isMuted) const {
    const Colouring& colouring = picture.colouring;
    const MapLayer& base = picture.layers[0];
    return colouring.isCategory()
               ? colouring.categoryScale(Inks(palette()))
               : baseScale(base.spread, {colouring.isCount(), isMuted, base.style.isFew, colouring.middle()});
}

void MapView::addLayer(const MapLayer& layer, const ColourScale& scale, bool isOverImage, Scenery& scenery) {
    if (!layer.style.isFew) {
        scenery.layers.push_back({cellsOf(layer), scale});
        return;
    }
    // Over markers, a selection's are no smaller than those, and a handful of them is still plain to see.
    const QSizeF pixels = projection().area.size();
    // Over another selection, the smallest would blend into its colour.
    const bool isOverSelection = &layer - m_picture->layers.data() > 1;
    const double radius = std::max({markerRadius(pixels, layer.rows, 2), isOverSelection ? 1.8 : 0,
                                    showsMarkers() ? markerRadius(pixels, m_picture->layers[0].rows, 3) : 0});
    Markers& markers = m_markers.emplace_back();
    markers.areRings = isOverImage;
    for (const DensityMap::Spot& spot : layer.spots | std::views::join) {
        if (const std::optional<Point> point = pointOf(spot.place)) {
            markers.each.push_back({*point, scale.colourOf(spot.value), isOverImage ? 2 * radius : radius});
        }
    }
}

void MapView::addMap(Scenery& scenery, bool isOverImage) {
    m_markers.clear();
    if (m_picture) {
        recount();
    }
    if (!m_picture || !settings().density.showsBins) {
        showColourBar({}, {}, false);
        return;
    }
    const Inks inks(palette());
    const Colouring& colouring = m_picture->colouring;
    const MapLayer& base = m_picture->layers[0];
    const bool isMuted = std::ranges::any_of(
        m_picture->layers, [this](const MapLayer& layer) { return colourOf(layer.selection).has_value(); });
    const ColourScale scale = scaleOf(*m_picture, isMuted);

    if (!isOverImage && !coversView(base)) {
        scenery.layers.push_back({cellsOf(m_backdrop->layers[0]), scaleOf(*m_backdrop, isMuted)});
        scenery.layers.push_back({cellsOf(base), {.ramp = rampThrough({inks.paper, inks.paper})}, true});
    }
    addLayer(base, scale, isOverImage, scenery);
    if (colouring.isCategory()) {
        showColourKey(colouring.categoryLegend());
    } else if (!colouring.isCount()) {
        showColourBar(scale, colouring.title(), false);
    } else {
        const bool saysNothing = isOverImage && base.style.isFew;
        showColourBar(saysNothing ? ColourScale() : scale, base.style.binArea > 0 ? "rows per deg²" : "rows per bin",
                      base.style.binArea == 0);
    }

    for (const MapLayer& layer : m_picture->layers) {
        if (const std::optional<QColor> colour = colourOf(layer.selection)) {
            const ColourScale own = selectionScale(layer.spread, *colour);
            addLayer(layer, own, isOverImage, scenery);
            scenery.legend.push_back({qt(layer.selection) + "  " + countText(layer.rows), own.ramp});
        }
    }
    if (base.rows > 0 && base.spread.empty()) {
        const int least = settings().density.minimumCount;
        scenery.legend.push_back({least > 1                       ? "no bin holds " + rowsText(least)
                                  : settings().density.comparison ? "one side of the comparison has no rows"
                                                                  : "the statistic is null in every bin",
                                  scale.ramp});
    }
}

void MapView::paintMarkers(QPainter& painter) const {
    for (const Markers& markers : m_markers) {
        markers.paint(painter, projection());
    }
}

QString MapView::binsTextAt(Point place) const {
    QString text;
    for (const MapLayer& layer : awaitsNewAxes() ? std::span<const MapLayer>() : mapLayers()) {
        const DensityMap* patch = layer.patchAt(place);
        text += countsText(layer.selection, patch != nullptr ? patch->countAt(place) : 0);
        if (patch != nullptr && !std::isnan(patch->statisticAt(place))) {
            text += "    " + m_picture->colouring.describe(patch->statisticAt(place));
        }
    }
    return text;
}

} // namespace milliard
