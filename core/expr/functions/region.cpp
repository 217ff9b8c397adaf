#include "core/base/error.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/expr/in_polygon.h"
#include "core/expr/in_sky_polygon.h"
#include "core/expr/remembered.h"
#include "core/expr/row_list.h"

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
    const auto polygon = remembered<Polygon>(
        arguments[2]->key, [&] { return Polygon(verticesIn<Point>(arguments[2], "in_polygon", "x1, y1, x2, y2")); });
    return kernelStep("in_polygon " + arguments[2]->key.hex(), DataType::Bool,
                      {toFloat(arguments[0]), toFloat(arguments[1])},
                      [polygon](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          return testPoints(*polygon, inputs[0], inputs[1], output);
                      });
}

StepPtr inSkyPolygon(const Arguments& arguments) {
    const auto stencil = remembered<SkyStencil>(arguments[2]->key, [&] {
        return SkyStencil(SkyPolygon(verticesIn<SkyPosition>(arguments[2], "in_sky_polygon", "ra1, dec1, ra2, dec2")));
    });
    return kernelStep("in_sky_polygon " + arguments[2]->key.hex(), DataType::Bool,
                      toLikeFloats(arguments[0], arguments[1]),
                      [stencil](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          return testPositions(*stencil, inputs[0], inputs[1], output);
                      });
}

/// Each side is a great circle through the end of an arm, at right angles to it. So in the frame of the centre, where
/// that lies on the x axis, the sides are planes through the two other axes.
StepPtr inSkyBox(Arguments arguments) {
    std::ranges::transform(arguments, arguments.begin(), toFloat64);
    return kernelStep(
        "in_sky_box", DataType::Bool, std::move(arguments), [](std::span<const Chunk> in, ChunkBuffer& output) {
            const std::span<std::uint8_t> flags = output.values<std::uint8_t>(in[0].size);
            const std::span<std::uint8_t> nulls = output.nulls(flags.size());
            for (std::size_t row = 0; row < flags.size(); ++row) {
                const auto at = [&](std::size_t input) { return in[input].values<double>()[row]; };
                const Vector3 seen = unitVector({at(0) - at(2), at(1)});
                const Vector3 centre = unitVector({0, at(3)});
                const double ahead = dot(seen, centre);
                const double northward = seen.z * centre.x - seen.x * centre.z;
                flags[row] = std::abs(std::atan2(seen.y, ahead)) <= at(4) / 2 * degree &&
                                     std::abs(std::atan2(northward, ahead)) <= at(5) / 2 * degree
                                 ? 1
                                 : 0;
                nulls[row] =
                    isOnSky({at(0), at(1)}) && isOnSky({at(2), at(3)}) && !std::isunordered(at(4), at(5)) ? 0 : 1;
            }
            return Chunk{DataType::Bool, flags.size(), flags.data(), nulls.data()};
        });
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
        {"in_sky_box", 6, 6, "in_sky_box(ra, dec, ra0, dec0, width, height)",
         "whether a position lies in the box of great circles about (ra0, dec0)", inSkyBox},
        {"in_ellipse", 6, 6, "in_ellipse(x, y, x0, y0, rx, ry)",
         "whether (x, y) lies in the ellipse about (x0, y0) with those radii", inEllipse},
        {std::string(rowListFunction), 1, 1, "in_rows('0 5-9 …')",
         "whether the row's number, counted from 0, is listed", [](const Arguments& a) { return rowListStep(a[0]); }},
    };
}

} // namespace milliard
