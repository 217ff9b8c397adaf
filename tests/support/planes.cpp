#include "tests/support/planes.h"

#include "tests/support/properties.h"
#include "tests/support/tables.h"

#include <fmt/format.h>

#include <numeric>
#include <random>

namespace milliard::test {
namespace {

/// RapidCheck is too slow for thousands of values, so it draws only a seed for them.
using Random = std::mt19937_64;

double uniform(Random& random) {
    return static_cast<double>(random() >> 11) * 0x1p-53;
}

std::vector<double> drawAxis(std::size_t rows, double spread, Quantum& quantum, Random& random) {
    enum class Kind : std::uint8_t { Even, Clumped, Quantised, Constant };
    const Kind kind = drawOneOf({Kind::Even, Kind::Clumped, Kind::Clumped, Kind::Quantised, Kind::Constant});
    const double centre = spread * drawOneOf({0.0, 0.5, -3.0, 1e4});
    quantum = kind == Kind::Quantised ? Quantum{spread / drawOneOf({10, 100, 1000}), spread * drawOneOf({0.0, 0.0003})}
                                      : Quantum();
    const double oddShare = drawOneOf({0.0, 0.01, 0.2});
    const std::vector<double> odd = drawMany(
        6, [] { return drawOneOf({nullNumber, HUGE_VAL, -HUGE_VAL, 1e30, -9999.0, -0.0, -5e-324, drawAwkward()}); });
    std::vector<double> values(rows);
    for (double& value : values) {
        const double offset = uniform(random) - 0.5;
        value = centre + spread * (kind == Kind::Constant  ? 0
                                   : kind == Kind::Clumped ? offset * std::pow(1e-7, uniform(random))
                                                           : offset);
        value = quantum.step > 0 ? quantum.origin + quantum.step * std::round(value / quantum.step) : value;
        value = uniform(random) < oddShare ? odd[random() % odd.size()] : value;
    }
    return values;
}

void finish(DrawnPlane& plane, DrawnPlane::Order order, std::array<bool, 2> areFloat32, Random& random) {
    const std::size_t rows = plane.values[0].size();
    if (order == DrawnPlane::Order::ByX) {
        std::ranges::sort(plane.values[0], [](double a, double b) { return std::isnan(b) ? !std::isnan(a) : a < b; });
    }
    TableBuilder builder;
    for (const std::size_t axis : {0, 1}) {
        std::vector<double>& values = plane.values[axis];
        if (areFloat32[axis]) {
            const std::vector<float> singles(values.begin(), values.end());
            values.assign(singles.begin(), singles.end());
            builder.add(axis == 0 ? "x" : "y", singles);
        } else {
            builder.add(axis == 0 ? "x" : "y", values);
        }
    }
    std::vector<double> magnitudes(rows);
    std::ranges::generate(magnitudes, [&] { return random() % 20 == 0 ? nullNumber : 10 * uniform(random); });
    std::vector<std::int64_t> ids(rows);
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<std::string_view> names(rows);
    std::ranges::generate(names, [&] { return random() % 4 == 0 ? "halo" : "disc"; });
    plane.table = builder.add("g", magnitudes).add("id", ids).add("name", names).build();
}

} // namespace

DrawnPlane DrawnPlane::draw(Order order) {
    Random random(drawInteger(0, 1 << 30));
    const auto rows = static_cast<std::size_t>(drawInteger(500, 3000));
    DrawnPlane plane{.spread = {drawOneOf({1e-9, 1.0, 360.0, 1e22}), drawOneOf({1e-3, 1.0, 180.0})}};
    plane.values = {drawAxis(rows, plane.spread.x, plane.quanta[0], random),
                    drawAxis(rows, plane.spread.y, plane.quanta[1], random)};
    const double spikeShare = drawOneOf({0.0, 0.0, 0.05, 0.7});
    for (std::size_t row = 1; row < rows; ++row) {
        if (uniform(random) < spikeShare) {
            plane.values[0][row] = plane.values[0][0];
            plane.values[1][row] = plane.values[1][0];
        }
    }
    finish(plane, order, {drawChance(0.4), drawChance(0.4)}, random);
    return plane;
}

DrawnPlane DrawnPlane::even(std::size_t rows, Order order) {
    Random random(1);
    DrawnPlane plane;
    for (std::vector<double>& values : plane.values) {
        values.resize(rows);
        std::ranges::generate(values, [&] { return 100 * uniform(random); });
    }
    finish(plane, order, {}, random);
    return plane;
}

Point DrawnPlane::drawPlace() const {
    for (int attempt = 0; attempt < 20; ++attempt) {
        const auto row = static_cast<std::size_t>(drawInteger(0, std::ssize(values[0]) - 1));
        if (std::abs(values[0][row]) < 1e100 && std::abs(values[1][row]) < 1e100) {
            return {values[0][row], values[1][row]};
        }
    }
    return {};
}

Box DrawnPlane::drawViewport() const {
    const Point place = drawPlace();
    const double decades = drawBetween(-9, 1);
    const auto around = [](double centre, double size) {
        return Interval{centre - size * drawBetween(0.1, 1), centre + size * drawBetween(0.1, 1)};
    };
    return {around(place.x, spread.x * std::pow(10.0, decades)),
            around(place.y, spread.y * std::pow(10.0, drawChance(0.7) ? decades : drawBetween(-9, 1)))};
}

std::string DrawnPlane::drawSelection() const {
    const auto drawRegion = [this] {
        const Point a = drawPlace();
        const Point b = drawPlace();
        const double size = std::pow(10.0, drawBetween(-5, -0.3));
        const Point reach{spread.x * size, spread.y * size};
        const std::vector<double> vertices{a.x - reach.x, a.y - reach.y, a.x + reach.x, a.y,
                                           b.x,           b.y,           a.x,           a.y + reach.y};
        return drawOneOf({fmt::format("in_polygon(x, y, [{}])", fmt::join(vertices, ", ")),
                          fmt::format("in_ellipse(y, x, {}, {}, {}, {})", a.y, a.x, reach.y, reach.x),
                          fmt::format("x from {} to {} and y from {} to {}", a.x, a.x + reach.x, a.y - reach.y, a.y),
                          fmt::format("x >= {} and x < {}", a.x, a.x + reach.x), fmt::format("y = {}", a.y),
                          fmt::format("{} > x", a.x), std::string("x is null")});
    };
    return fmt::format(fmt::runtime(drawOneOf({"{0}", "{0}", "({0}) or ({1})", "({0}) and not (({1}) is true)",
                                               "({0}) and g < 5", "not ({0})", "not (not ({0}) or ({1}))"})),
                       drawRegion(), drawRegion());
}

GridRequest DrawnPlane::gridOf(const Box& viewport, double bins) const {
    return {{{Expression::named("x"), LatticeBins::forView(viewport.x, bins, quanta[0])},
             {Expression::named("y"), LatticeBins::forView(viewport.y, bins, quanta[1])}}};
}

} // namespace milliard::test
