#include "widgets/views/panels/corner_view.h"

#include "core/binning/histogram_bins.h"
#include "widgets/views/hand/plane_pane.h"

namespace milliard {
namespace {

/// Each histogram has its own height, so that a small selection's shape can be set against that of all rows.
QPolygonF outlineOf(const Grid& grid, const Projection& projection) {
    const std::vector<double>& counts = grid.layers[0].values;
    const double tallest = 1.08 * std::max(std::ranges::max(counts), 1.0);
    const Interval shown = projection.viewport().x;
    const auto pixelAt = [&](std::int64_t edge, double count) {
        return projection.pixelOf({std::clamp(edgeOf(grid.axes[0], edge), shown.low, shown.high), count / tallest});
    };
    QPolygonF outline({pixelAt(0, 0)});
    for (std::int64_t bar = 0; bar < std::ssize(counts); ++bar) {
        outline << pixelAt(bar, counts[bar]) << pixelAt(bar + 1, counts[bar]);
    }
    return outline << pixelAt(std::ssize(counts), 0);
}

} // namespace

std::vector<PanelsView::Panel> CornerView::panels() const {
    const int count = static_cast<int>(settings().directions().size());
    std::vector<Panel> all;
    for (int row = 1; row < count; ++row) {
        for (int column = 0; column < row; ++column) {
            all.push_back({cellAt(column, row, count, count), static_cast<Direction>(column),
                           static_cast<Direction>(row), row == count - 1, column == 0});
        }
    }
    for (int place = 0; place < count; ++place) {
        all.push_back({cellAt(place, place, count, count), static_cast<Direction>(place), std::nullopt,
                       place == count - 1, false});
    }
    return all;
}

std::vector<PanePtr> CornerView::panes() {
    std::vector<PanePtr> all;
    for (const Panel& panel : panels()) {
        all.push_back(std::make_shared<PlanePane>(*this, projectionOf(panel), panel.across, panel.upwards));
    }
    return all;
}

QRectF CornerView::legendArea() const {
    const QRectF area = canvas().plotArea();
    return area.adjusted(area.width() * std::max(0.6, 1.0 / static_cast<double>(settings().directions().size())), 0, 0,
                         0);
}

void CornerView::ask() {
    const Colouring colouring(settings(), table(), nullptr);
    const std::vector<Layer> shown = layers();
    std::vector<Query> queries;
    for (const Panel& panel : panels()) {
        GridRequest request;
        request.axes.push_back(axisFor(panel.across, panel.area.width(), colouring));
        if (panel.upwards) {
            request.axes.push_back(axisFor(*panel.upwards, panel.area.height(), colouring));
        } else {
            const Profile& profile = facts(panel.across).profile;
            request.axes[0].bins = histogramBins(
                {.range = range(panel.across),
                 .bars = std::max(
                     std::min(1.5 * std::sqrt(static_cast<double>(profile.values)), panel.area.width() / 3.0), 10.0),
                 .quantum = profile.quantum,
                 .isInteger = !isFloat(table().scope().describe(settings().axis(panel.across).binned()).type)});
        }
        for (const Layer& layer : shown) {
            queries.push_back({table().table, layer.where, request});
        }
    }

    const Box firstViewport = projectionOf(panels()[0]).viewport();
    askForGrids(std::move(queries), shown, [=, this](const Answers& answers) {
        std::vector<std::vector<GridPtr>> maps(shown.size());
        m_histograms.assign(shown.size(), {});
        for (std::size_t index = 0; index < answers.each.size(); ++index) {
            const GridPtr grid = answers.each[index].as<Grid>();
            const std::size_t layer = index % shown.size();
            (grid->axes.size() == 2 ? maps[layer] : m_histograms[layer].second).push_back(grid);
            m_histograms[layer].first = shown[layer].name;
        }
        // Each panel has other nulls, so the first speaks for the view.
        std::vector<std::int64_t> rows(shown.size());
        std::ranges::transform(maps, rows.begin(), [&](const std::vector<GridPtr>& layer) {
            return DensityMap::rowsIn(*layer[0], firstViewport);
        });
        account(*maps[0][0], rows[0]);
        keepLayers(shown, maps, rows, colouring, answers.each[0].share);
    });
}

void CornerView::paintOnData(QPainter& painter, bool isFigure) const {
    PanelsView::paintOnData(painter, isFigure);
    const Inks inks(palette());
    const bool isMuted =
        std::ranges::any_of(m_histograms, [this](const auto& layer) { return colourOf(layer.first).has_value(); });
    const QColor baseColour =
        isMuted ? mixed(inks.paper, inks.text, 0.45) : mixed(colourMapNamed("magma").stops[9], inks.text, 0.1);
    for (const Panel& panel : isReady() && !mapLayers().empty() ? panels() : std::vector<Panel>()) {
        for (const auto& [selection, grids] : m_histograms) {
            const std::optional<QColor> colour = selection.empty() ? baseColour : colourOf(selection);
            if (!panel.upwards && colour) {
                painter.setPen(QPen(*colour, 1));
                painter.setBrush(translucent(*colour, 0.4));
                painter.drawPolygon(outlineOf(*grids[static_cast<std::size_t>(panel.across)], projectionOf(panel)));
            }
        }
    }
}

void CornerView::listBins(BinList& list) const {
    const std::vector<Panel> all = panels();
    const MapLayer& base = mapLayers()[0];
    for (std::size_t patch = 0; patch < base.patches.size(); ++patch) {
        const Grid grid = base.patches[patch].coarsened(base.style.levels);
        const Panel& panel = all[patch];
        for (const auto& [name, direction] : {std::pair("x_axis", panel.across), {"y_axis", *panel.upwards}}) {
            list.append(
                {.name = name, .type = DataType::Int64, .description = "the column's place in the plot, from 1"},
                std::vector<double>(grid.layers[0].values.size(), static_cast<int>(direction) + 1));
        }
        list.appendEdges(grid, std::array{settings().axis(panel.across), settings().axis(*panel.upwards)});
        listPatch(list, mapLayers(), patch, settings());
    }
}

} // namespace milliard
