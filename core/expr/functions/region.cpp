#include "core/base/error.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/expr/in_polygon.h"
#include "core/sky/sky_polygon.h"

namespace milliard {
namespace {

template <class Vertex>
std::vector<Vertex> verticesIn(const StepPtr& list, std::string_view function, std::string_view example) {
    const std::vector<double>& numbers = list->list;
    if (numbers.empty() || numbers.size() % 2 != 0) {
        fail("{} needs its vertices in pairs, as [{}, …]", function, example);
    }
    std::vector<Vertex> vertices;
    for (std::size_t index = 0; index < numbers.size(); index += 2) {
        vertices.push_back({numbers[index], numbers[index + 1]});
    }
    return vertices;
}

StepPtr inPolygon(const Arguments& arguments) {
    std::vector<Point> vertices = verticesIn<Point>(arguments[2], "in_polygon", "x1, y1, x2, y2");
    return kernelStep("in_polygon " + arguments[2]->key.hex(), DataType::Bool,
                      {toFloat(arguments[0]), toFloat(arguments[1])},
                      [polygon = Polygon(std::move(vertices))](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          return testPoints(polygon, inputs[0], inputs[1], output);
                      });
}

/// From the latitude, and the cosines and sines of both angles.
void project(const SkyPolygon& polygon, std::span<const Chunk> in, double* __restrict x, double* __restrict y) {
    const auto column = [&](std::size_t input) { return in[input].values<double>().data(); };
    const std::array at{column(0), column(1), column(2), column(3), column(4)};
    for (std::size_t row = 0; row < in[0].size; ++row) {
        const Vector3 direction{at[3][row] * at[1][row], at[3][row] * at[2][row], at[4][row]};
        const Point point = polygon.pointOf(direction);
        const double nullUnlessOnSky = std::abs(at[0][row]) <= 90 ? 0 * direction.x : nullNumber;
        x[row] = point.x + nullUnlessOnSky;
        y[row] = point.y;
    }
}

StepPtr inSkyPolygon(const Arguments& arguments) {
    Arguments inputs{toFloat64(arguments[1])};
    for (const StepPtr& angle : {arguments[0], arguments[1]}) {
        const StepPtr radians = callStep("*", {toFloat64(angle), constantStep(degree)});
        inputs.insert(inputs.end(), {callStep("cos", {radians}), callStep("sin", {radians})});
    }
    const SkyPolygon polygon(verticesIn<SkyPosition>(arguments[2], "in_sky_polygon", "ra1, dec1, ra2, dec2"));
    const Kernel kernel = [polygon](std::span<const Chunk> in, ChunkBuffer& output) {
        std::vector<double> x(in[0].size);
        std::vector<double> y(in[0].size);
        project(polygon, in, x.data(), y.data());
        return testPoints(polygon.onPlane(), Chunk::of(std::span(x)), Chunk::of(std::span(y)), output);
    };
    const StepPtr isEnclosed =
        kernelStep("in_sky_polygon " + arguments[2]->key.hex(), DataType::Bool, std::move(inputs), kernel);
    return polygon.isInsideOut() ? callStep("not", {isEnclosed}) : isEnclosed;
}

StepPtr inEllipse(const Arguments& a) {
    const auto squaredOffset = [](const StepPtr& value, const StepPtr& centre, const StepPtr& radius) {
        const StepPtr offset = callStep("/", {callStep("-", {toFloat64(value), centre}), radius});
        return callStep("*", {offset, offset});
    };
    const StepPtr sum = callStep("+", {squaredOffset(a[0], a[2], a[4]), squaredOffset(a[1], a[3], a[5])});
    return callStep("<=", {sum, constantStep(1.0)});
}

} // namespace

std::vector<Function> regionFunctions() {
    return {
        {"in_polygon", 3, 3, "in_polygon(x, y, [x1, y1, x2, y2, …])", "whether (x, y) lies inside the outline",
         inPolygon},
        {"in_sky_polygon", 3, 3, "in_sky_polygon(ra, dec, [ra1, dec1, ra2, dec2, …])",
         "whether a position lies in the smaller part of the sky that these great circles bound", inSkyPolygon},
        {"in_ellipse", 6, 6, "in_ellipse(x, y, x0, y0, rx, ry)",
         "whether (x, y) lies in the ellipse about (x0, y0) with those radii", inEllipse},
    };
}

} // namespace milliard
