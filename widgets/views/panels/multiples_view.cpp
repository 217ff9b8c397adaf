#include "widgets/views/panels/multiples_view.h"

#include "core/base/limits.h"
#include "core/binning/histogram_bins.h"
#include "widgets/look/wording.h"
#include "widgets/views/hand/plane_pane.h"

#include <fmt/ranges.h>
#include <numeric>

namespace milliard {
namespace {

/// The hand reaches only the rows of its own panel.
class PartPane : public PlanePane {
public:
    PartPane(View& view, const Projection& projection, Expression condition, Interval third)
        : PlanePane(view, projection, Direction::X, Direction::Y), m_condition(std::move(condition)), m_third(third) {}

    std::optional<QPointF> pixelOfRow(std::span<const double> coordinates) const override {
        return coordinates[2] >= m_third.low && coordinates[2] < m_third.high ? PlanePane::pixelOfRow(coordinates)
                                                                              : std::nullopt;
    }
    std::optional<Search> searchAt(QPointF pixel) const override {
        return Search{PlanePane::searchAt(pixel)->request, m_condition};
    }
    Selection selectionOf(const Region& region) const override {
        return Selection(region).combined(Combine::Intersect, Selection(m_condition));
    }

private:
    Expression m_condition;
    Interval m_third;
};

/// One for each bin of the first axis.
std::vector<GridPtr> slicesOf(const Grid& grid) {
    const std::int64_t cells = binCount(grid.axes[1]) * binCount(grid.axes[2]);
    std::vector<GridPtr> slices;
    for (std::int64_t part = 0; part < binCount(grid.axes[0]); ++part) {
        Grid slice{{grid.axes[1], grid.axes[2]}};
        for (const GridLayer& layer : grid.layers) {
            slice.layers.push_back({{layer.values.begin() + part * cells, layer.values.begin() + (part + 1) * cells}});
        }
        slice.inside = std::llround(std::accumulate(slice.layers[0].values.begin(), slice.layers[0].values.end(), 0.0));
        slices.push_back(std::make_shared<const Grid>(std::move(slice)));
    }
    return slices;
}

} // namespace

Interval MultiplesView::range(Direction direction) const {
    // Padding would only add empty panels.
    const bool isFirstRange =
        direction == Direction::Z && isReady() && !session().navigation().range(settings(), direction);
    return isFirstRange && facts(direction).profile.bulk.size() > 0 ? facts(direction).profile.bulk
                                                                    : View::range(direction);
}

Bins MultiplesView::partsWanted() const {
    const AxisFacts& third = facts(Direction::Z);
    if (third.isText()) {
        std::vector<std::size_t> places(third.categories.size());
        std::iota(places.begin(), places.end(), 0);
        std::ranges::stable_sort(places, std::greater(), [&](std::size_t place) { return third.categoryRows[place]; });
        CategoryBins commonest;
        for (const std::size_t place :
             std::span(places).first(std::min<std::size_t>(places.size(), settings().panels))) {
            commonest.names.push_back(third.categories[place]);
        }
        return places.empty() ? CategoryBins{{""}} : commonest;
    }
    HistogramWish wish{.range = range(Direction::Z),
                       .bars = static_cast<double>(settings().panels),
                       .quantum = third.profile.quantum,
                       .isInteger = !isFloat(table().scope().describe(settings().more[0].binned()).type)};
    while (binCount(histogramBins(wish)) > std::min(3 * settings().panels / 2 + 1, limits::panels)) {
        ++wish.widthSteps;
    }
    return histogramBins(wish);
}

std::vector<PanelsView::Panel> MultiplesView::layOut(int count) const {
    const QRect area = canvas().plotArea();
    const auto rowsFor = [count](int columns) { return (count + columns - 1) / columns; };
    const auto sideFor = [&](int columns) {
        return std::min(area.width() / (1.15 * columns), static_cast<double>(area.height()) / rowsFor(columns));
    };
    int columns = 1;
    for (int more = 2; more <= count; ++more) {
        columns = sideFor(more) > sideFor(columns) ? more : columns;
    }
    std::vector<Panel> all;
    all.reserve(count);
    for (int index = 0; index < count; ++index) {
        all.push_back({.area = cellAt(index % columns, index / columns, columns, rowsFor(columns)),
                       .labelsX = index + columns >= count,
                       .labelsY = index % columns == 0});
    }
    return all;
}

std::vector<PanelsView::Panel> MultiplesView::panels() const {
    return layOut(static_cast<int>(binCount(m_parts)));
}

Expression MultiplesView::conditionOf(std::int64_t part) const {
    const Expression third = settings().more[0].coordinate();
    if (const auto* categories = std::get_if<CategoryBins>(&m_parts)) {
        return Expression::call("=", {third, Expression::literal(categories->names[part])});
    }
    return Region::range(third, edgeOf(m_parts, part), edgeOf(m_parts, part + 1)).condition();
}

QString MultiplesView::titleOf(std::int64_t part) const {
    const AxisSettings& axis = settings().more[0];
    const QString name = qt(axis.label.empty() ? axis.expression.text() : axis.label);
    if (const auto* categories = std::get_if<CategoryBins>(&m_parts)) {
        return qt(categories->names[part]);
    }
    if (const auto* whole = std::get_if<IntegerBins>(&m_parts)) {
        const std::int64_t first = whole->first + part * whole->width;
        if (facts(Direction::Z).column.type == DataType::Bool && whole->width == 1) {
            return name + (first == 0 ? ": false" : ": true");
        }
        return name + " = " + QString::number(first) +
               (whole->width > 1 ? " to " + QString::number(first + whole->width - 1) : "");
    }
    const auto edgeText = [&](std::int64_t edge) {
        return numberText(axis.valueAt(edgeOf(m_parts, edge)), axis.isLog ? 3 : 9);
    };
    return edgeText(part) + " ≤ " + name + " < " + edgeText(part + 1);
}

std::vector<PanePtr> MultiplesView::panes() {
    std::vector<PanePtr> all;
    for (const Panel& panel : panels()) {
        const auto part = std::ssize(all);
        const auto* categories = std::get_if<CategoryBins>(&m_parts);
        const std::vector<std::string> names = isReady() ? facts(Direction::Z).categories : std::vector<std::string>();
        // A picked row's text comes as its place among all categories.
        const std::int64_t place =
            categories != nullptr ? std::ranges::find(names, categories->names[part]) - names.begin() : part;
        all.push_back(std::make_shared<PartPane>(*this, projectionOf(panel), conditionOf(part),
                                                 Interval{edgeOf(m_parts, place), edgeOf(m_parts, place + 1)}));
    }
    return all;
}

void MultiplesView::ask() {
    const Colouring colouring(settings(), table(), nullptr);
    const Bins parts = partsWanted();
    const QRect area = layOut(static_cast<int>(binCount(parts)))[0].area;
    const std::vector<Axis> axes{{resolved(settings().more[0].binned()), parts},
                                 axisFor(Direction::X, area.width(), colouring),
                                 axisFor(Direction::Y, area.height(), colouring)};
    const std::vector<Layer> shown = layers();
    std::vector<Query> queries = colouring.queriesFor(axes);
    for (const Layer& layer : std::span(shown).subspan(1)) {
        queries.push_back({table().table, layer.where, GridRequest{axes}});
    }

    askForGrids(std::move(queries), shown,
                [=, this, viewport = Box{range(Direction::X), range(Direction::Y)}](const Answers& answers) {
                    m_parts = parts;
                    std::vector<std::vector<GridPtr>> maps;
                    std::vector<std::int64_t> rows;
                    for (const Answer& answer : answers.each) {
                        rows.push_back(0);
                        for (const GridPtr& slice : maps.emplace_back(slicesOf(*answer.as<Grid>()))) {
                            rows.back() += DensityMap::rowsIn(*slice, viewport);
                        }
                    }
                    account(*answers.each[0].as<Grid>(), rows[0]);
                    keepLayers(shown, maps, rows, colouring, answers.each[0].share);
                });
}

void MultiplesView::paintOnData(QPainter& painter, bool isFigure) const {
    PanelsView::paintOnData(painter, isFigure);
    const Inks inks(palette());
    painter.setFont(smallFont(painter.font()));
    std::int64_t part = 0;
    for (const Panel& panel : mapLayers().empty() ? std::vector<Panel>() : panels()) {
        paintChip(painter, panel.area, Qt::AlignTop | Qt::AlignRight,
                  painter.fontMetrics().elidedText(titleOf(part++), Qt::ElideMiddle, panel.area.width() - 18),
                  inks.text, inks);
    }
}

void MultiplesView::listBins(BinList& list) const {
    const MapLayer& base = mapLayers()[0];
    for (std::size_t patch = 0; patch < base.patches.size(); ++patch) {
        const Grid grid = base.patches[patch].coarsened(base.style.levels);
        list.appendEdges(grid, std::array{settings().x, settings().y});
        const auto* categories = std::get_if<CategoryBins>(&m_parts);
        const std::string description =
            settings().more[0].expression.text() +
            (categories != nullptr ? fmt::format(", from 0: {}", fmt::join(categories->names, ", ")) : "");
        for (const int side : {0, 1}) {
            const double edge = settings().more[0].valueAt(edgeOf(m_parts, static_cast<std::int64_t>(patch) + side));
            list.append({.name = side == 0 ? "z_low" : "z_high", .description = description},
                        std::vector(grid.layers[0].values.size(), edge));
        }
        listPatch(list, mapLayers(), patch, settings());
    }
}

} // namespace milliard
