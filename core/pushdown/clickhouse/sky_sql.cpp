#include "core/pushdown/clickhouse/sky_sql.h"

#include "core/pushdown/clickhouse/spelling.h"
#include "core/sky/healpix.h"
#include "core/sky/sky_polygon.h"

#include <fmt/format.h>

namespace milliard::clickhouse {
namespace {

using fmt::arg;

constexpr int rasterSide = 96;

/// Digits, first for all that lies beyond the bounds, and then for each cell: 0 is outside, 1 inside, and 2 doubtful.
std::string rasterOf(const Polygon& polygon, Point scale) {
    const auto cellAt = [](int place, Interval range, double perUnit) {
        constexpr double margin = 0.01;
        return perUnit > 0
                   ? Interval{range.low + (place - margin) / perUnit, range.low + (place + 1 + margin) / perUnit}
                   : range;
    };
    std::string raster = "0";
    for (int column = 0; column <= rasterSide; ++column) {
        for (int row = 0; row <= rasterSide; ++row) {
            const Polygon::Coverage coverage = polygon.coverageOf(
                {cellAt(column, polygon.bounds().x, scale.x), cellAt(row, polygon.bounds().y, scale.y)});
            raster += !coverage.mayBeInside ? '0' : coverage.mayBeOutside ? '2' : '1';
        }
    }
    return raster;
}

std::string radiansSql(const std::string& degrees) {
    return fmt::format("({} * {})", degrees, realLiteral(degree));
}

/// The low `count` bits of a number, each moved to twice its place.
std::string spreadSql(const std::string& number, int shift, int count) {
    std::vector<std::string> terms{"0"};
    for (int low = 0; low < count; low += 8) {
        std::vector<std::uint64_t> bytes(std::size_t{1} << std::min(8, count - low));
        std::vector<std::uint64_t> spread(bytes.size());
        for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
            bytes[byte] = byte;
            spread[byte] = (spread[byte / 2] << 2) | (byte & 1);
        }
        terms.push_back(fmt::format(
            "toInt64(transform(toUInt8(bitAnd(bitShiftRight({}, {}), {})), [{}], [{}], 0)) * {}", number, shift + low,
            bytes.size() - 1, fmt::join(bytes, ","), fmt::join(spread, ","), std::uint64_t{1} << (2 * low)));
    }
    return fmt::format("({})", fmt::join(terms, " + "));
}

} // namespace

// ClickHouse's own test has other verdicts on edges, and none for an outline that crosses itself. It also computes both
// branches of an `if`. So a raster decides most rows, and the others are put into an array of one, over which the
// winding number is summed just as in Polygon::windsAround.
OutlineTest inOutline(const PointSql& point, std::vector<Point> vertices) {
    std::array<std::vector<std::string>, 4> ends;
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        const Point from = vertices[index];
        const Point to = vertices[(index + 1) % vertices.size()];
        for (std::size_t place = 0; const double coordinate : {from.x, from.y, to.x, to.y}) {
            ends.at(place++).push_back(realLiteral(coordinate));
        }
    }
    const Polygon polygon(std::move(vertices));
    const Box& bounds = polygon.bounds();
    const Point scale{polygon.cellScale().x * rasterSide / Polygon::side,
                      polygon.cellScale().y * rasterSide / Polygon::side};
    const std::string verdict = fmt::format(
        "reinterpretAsUInt8(substring('{raster}', if({x} >= {left} AND {x} <= {right} AND {y} >= {bottom} AND {y} <= "
        "{top}, toInt32(toInt32(({x} - {left}) * {across}) * {rows} + toInt32(({y} - {bottom}) * {up}) + 2), 1), 1))",
        arg("raster", rasterOf(polygon, scale)), arg("x", point.x), arg("y", point.y),
        arg("left", realLiteral(bounds.x.low)), arg("right", realLiteral(bounds.x.high)),
        arg("bottom", realLiteral(bounds.y.low)), arg("top", realLiteral(bounds.y.high)),
        arg("across", realLiteral(scale.x)), arg("up", realLiteral(scale.y)), arg("rows", rasterSide + 1));
    const std::string leftness = "(_x1 - _x0) * (_py - _y0) - (_px - _x0) * (_y1 - _y0)";
    const std::string winding = fmt::format(
        "arraySum((_x0, _y0, _x1, _y1) -> (_y0 <= _py AND _y1 > _py AND {0} > 0.0) - (_y0 > _py AND _y1 <= "
        "_py AND {0} < 0.0), [{1}], [{2}], [{3}], [{4}])",
        leftness, fmt::join(ends[0], ","), fmt::join(ends[1], ","), fmt::join(ends[2], ","), fmt::join(ends[3], ","));
    return {fmt::format("({0} = 49 OR arrayExists((_px, _py) -> {1} != 0, arrayResize([materialize({2})], {0} = 50), "
                        "arrayResize([materialize({3})], {0} = 50)))",
                        verdict, winding, point.x, point.y),
            ends[0].size()};
}

OutlineTest inSkyOutline(const PointSql& position, std::span<const SkyPosition> vertices) {
    const SkyPolygon polygon(vertices);
    const SkyPolygon::Chart& chart = polygon.chart();
    const auto along = [&](const Vector3& axis) {
        return fmt::format("(cos({1}) * cos({0}) * {2} + cos({1}) * sin({0}) * {3} + sin({1}) * {4})",
                           radiansSql(position.x), radiansSql(position.y), realLiteral(axis.x), realLiteral(axis.y),
                           realLiteral(axis.z));
    };
    const std::string height = fmt::format("({} + {})", along(chart.centre), realLiteral(chart.depth));
    OutlineTest test = inOutline({fmt::format("({} * (1.0 / {}))", along(chart.plane.east), height),
                                  fmt::format("({} * (1.0 / {}))", along(chart.plane.north), height)},
                                 polygon.projected(vertices));
    test.isInside = fmt::format("(({} > 0.0 AND {}) = {:d})", height, test.isInside, !chart.isInsideOut);
    return test;
}

std::string isOnSkySql(const PointSql& position) {
    return fmt::format("(isFinite({}) AND abs({}) <= 90.0)", position.x, position.y);
}

std::string atan2Sql(const std::string& y, const std::string& x) {
    return fmt::format("(atan({0} / if({0} = 0.0 AND {1} = 0.0, 1.0, {1})) + if(1.0 / {1} < 0.0, if(1.0 / {0} < 0.0, "
                       "-{2}, {2}), 0.0))",
                       y, x, realLiteral(std::numbers::pi));
}

std::string separationSql(const PointSql& a, const PointSql& b) {
    const std::string halfAcross = fmt::format("({} / 2.0)", radiansSql(fmt::format("({} - {})", b.x, a.x)));
    const std::string up = radiansSql(fmt::format("({} - {})", b.y, a.y));
    const std::string chord = fmt::format("(2.0 * cos({}) * sin({}))", radiansSql(b.y), halfAcross);
    const std::string bend = fmt::format("{} * sin({})", chord, halfAcross);
    const std::string aside =
        fmt::format("sqrt({0} * {0} + {1} * {1})", fmt::format("({} * cos({}))", chord, halfAcross),
                    fmt::format("(sin({}) + {} * sin({}))", up, bend, radiansSql(a.y)));
    const std::string ahead = fmt::format("(cos({}) - {} * cos({}))", up, bend, radiansSql(a.y));
    return fmt::format("((atan({0} / {1}) + if({1} < 0.0, {2}, 0.0)) / {3})", aside, ahead,
                       realLiteral(std::numbers::pi), realLiteral(degree));
}

// The steps of the HEALPix library, so that a position on the border of two cells goes to the same one.
PointSql sheetCellSql(const PointSql& position) {
    constexpr std::int64_t side = std::int64_t{1} << healpix::finestOrder;
    const std::string colatitude = fmt::format("({} - {})", realLiteral(std::numbers::pi / 2), radiansSql(position.y));
    const std::string turned = fmt::format("({} * {})", radiansSql(position.x), realLiteral(2 * std::numbers::inv_pi));
    const std::string quarters = fmt::format("({0} - 4.0 * floor({0} / 4.0))", turned);
    const std::string z = fmt::format("cos({})", colatitude);

    const auto line = [&](char sign) {
        return fmt::format("toInt64({0}.0 * (0.5 + {1}) {2} {0}.0 * ({3} * 0.75))", side, quarters, sign, z);
    };
    const std::string falling = line('-');
    const std::string rising = line('+');
    const std::string beltX =
        fmt::format("bitAnd(least({0}, {1}), {2}) + bitAnd({1}, {3})", falling, rising, 3 * side, side - 1);
    const std::string beltY = fmt::format("{0} + bitAnd({1}, {3}) - bitAnd({2}, {3}) - bitAnd({1}, {4})", 2 * side - 1,
                                          falling, rising, 7 * side, side - 1);

    const std::string column = fmt::format("floor(least({}, 3.5))", quarters);
    const std::string fromPole = fmt::format("({}.0 * sin({}) / sqrt((1.0 + abs({})) / 3.0))", side, colatitude, z);
    const std::string within = fmt::format("({} - {})", quarters, column);
    const std::string east = fmt::format("toInt64(least({} * {}, {}.0))", within, fromPole, side - 1);
    const std::string west = fmt::format("toInt64(least((1.0 - {}) * {}, {}.0))", within, fromPole, side - 1);
    const std::string polarX =
        fmt::format("toInt64({}) * {} + if({} >= 0.0, {} - {}, {})", column, side, z, side - 1, west, east);
    const std::string polarY = fmt::format("if({} >= 0.0, {} - {}, {} + {})", z, side - 1, east, 2 * side, west);

    const auto byZone = [&](const std::string& belt, const std::string& polar) {
        return fmt::format("if(abs({}) <= {}, toInt64({}), toInt64({}))", z, realLiteral(2.0 / 3), belt, polar);
    };
    return {byZone(beltX, polarX), byZone(beltY, polarY)};
}

std::string nestedCellSql(int order, const PointSql& position) {
    const PointSql cell = sheetCellSql(position);
    const int shift = healpix::finestOrder - order;
    return fmt::format("toInt64((bitShiftRight({0}, {2}) + 4 * bitShiftRight({1}, {2})) * {3} + {4} + 2 * {5})", cell.x,
                       cell.y, healpix::finestOrder, std::uint64_t{1} << (2 * order), spreadSql(cell.x, shift, order),
                       spreadSql(cell.y, shift, order));
}

} // namespace milliard::clickhouse
