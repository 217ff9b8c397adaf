#include "core/document/healpix_map.h"

#include "core/sky/healpix.h"

namespace milliard {

std::vector<Axis> sheetAxes(const ViewSettings& view, const Scope& scope, int order, const Box& box) {
    const auto axis = [&](const char* function, Interval range) {
        const auto first = static_cast<std::int64_t>(std::floor(std::ldexp(range.low, order)));
        return Axis{
            scope.resolve(Expression::call(function, {view.x.expression, view.y.expression})),
            LatticeBins{-order, first, static_cast<std::int64_t>(std::ceil(std::ldexp(range.high, order))) - first}};
    };
    return {axis("healpix_x", box.x), axis("healpix_y", box.y)};
}

std::optional<int> givenOrderOf(const ViewSettings& view, const Scope& scope) {
    const Expression longitude = scope.resolve(view.x.expression);
    const double order = longitude.isCallOf("healpix_lon", 2) ? toDouble(longitude.arguments()[0].value()) : NAN;
    return std::isnan(order) ? std::nullopt : std::optional(static_cast<int>(order));
}

int usualMapOrder(const ViewSettings& view, const Scope& scope) {
    return std::min(givenOrderOf(view, scope).value_or(8), 8);
}

HealpixMap healpixMap(Engine& engine, const TableState& table, const ViewSettings& view, int order,
                      const std::optional<Expression>& where, const Progress& progress) {
    constexpr double unseen = -1.6375e30;
    const Scope scope = table.scope();
    const Statistic& statistic = view.density.statistic;
    const GridRequest request{sheetAxes(view, scope, order, {{0, 4}, {0, 3}}), {resolvedIn(scope, statistic)}};
    const std::shared_ptr<const Grid> grid = engine.await({table.table, where, request}, progress).as<Grid>();

    const int shift = 2 * (healpix::finestOrder - order);
    std::vector<double> values(healpix::cellCount(order));
    for (std::uint64_t cell = 0; cell < values.size(); ++cell) {
        const Point place = healpix::sheetPlaceOf(cell << shift);
        const double value =
            grid->layers[0].values[(static_cast<std::size_t>(std::ldexp(place.x, order)) * 3 << order) +
                                   static_cast<std::size_t>(std::ldexp(place.y, order))];
        values[cell] = std::isnan(value) ? unseen : value;
    }

    NumberTable map("HEALPIX");
    const bool isCount = statistic.arguments.empty();
    map.add({.name = std::string(Statistic::nameOf(statistic.kind)),
             .unit = isCount ? "" : unitOf(scope, statistic),
             .description = isCount ? "rows in the cell" : statistic.text()},
            values);
    map.addKeyword({"PIXTYPE", "HEALPIX", ""});
    map.addKeyword({"ORDERING", "NESTED", ""});
    map.addKeyword({"COORDSYS", std::string(1, "CGE"[static_cast<int>(view.sky.given)]), ""});
    map.addKeyword({"NSIDE", std::to_string(1 << order), ""});
    map.addKeyword({"FIRSTPIX", "0", ""});
    map.addKeyword({"LASTPIX", std::to_string(values.size() - 1), ""});
    map.addKeyword({"INDXSCHM", "IMPLICIT", ""});
    map.addKeyword({"OBJECT", "FULLSKY", ""});
    return {std::move(map), grid->null};
}

} // namespace milliard
