#include "core/expr/in_sky_polygon.h"

#include "core/expr/in_polygon.h"
#include "core/expr/vector_maths.h"

#include <string_view>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/expr/in_sky_polygon.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// Added to 2^52, so that the number of each position's cell is in the low bits.
HWY_INLINE Words placesOf(Doubles longitudes, Doubles latitudes, Point corner, Point cellsPerDegree) {
    const auto cellOf = [](Doubles degrees, double perDegree, int cells) HWY_ATTR {
        return hn::Floor(hn::Min(hn::Max(hn::Mul(degrees, splat(perDegree)), splat(0)), splat(cells - 1)));
    };
    const Doubles ahead = hn::Sub(longitudes, splat(corner.x));
    const Doubles eastward = hn::NegMulAdd(hn::Floor(hn::Mul(ahead, splat(1.0 / 360))), splat(360), ahead);
    const Doubles cell =
        hn::MulAdd(cellOf(hn::Sub(latitudes, splat(corner.y)), cellsPerDegree.y, SkyStencil::bands),
                   splat(SkyStencil::columns), cellOf(eastward, cellsPerDegree.x, SkyStencil::columns));
    const Mask isPlain = hn::And(hn::Le(hn::Abs(longitudes), splat(360)), hn::Le(hn::Abs(latitudes), splat(90)));
    return hn::BitCast(
        words, hn::Add(hn::IfThenElse(isPlain, cell, splat(SkyStencil::bands * SkyStencil::columns)), splat(0x1p52)));
}

template <class T>
void lookUpAs(const SkyStencil& stencil, const T* longitudes, const T* latitudes, std::size_t count,
              std::uint8_t* verdicts) {
    const Box& field = stencil.field();
    const Point corner{field.x.low, field.y.low};
    const Point cellsPerDegree{SkyStencil::columns / field.x.size(), SkyStencil::bands / field.y.size()};
    const Polygon::Cell* cells = stencil.cells();
    constexpr std::size_t batchRows = 64;
    for (std::size_t first = 0; first < count; first += batchRows) {
        const std::size_t rows = std::min(batchRows, count - first);
        std::array<std::uint64_t, batchRows> places;
        for (std::size_t row = 0; row < rows; row += lanes) {
            const auto read = [&](const T* angles) HWY_ATTR {
                prefetch(angles + first + row);
                return rows - row >= lanes ? load(angles + first + row)
                                           : loadPadded(angles + first + row, rows - row, 0);
            };
            hn::StoreU(placesOf(read(longitudes), read(latitudes), corner, cellsPerDegree), words, &places[row]);
        }
#pragma GCC unroll 4
        for (std::size_t row = 0; row < rows; ++row) {
            verdicts[first + row] = static_cast<std::uint8_t>(cells[static_cast<std::uint32_t>(places[row])]);
        }
    }
}

void lookUpPositions(const SkyStencil& stencil, const Chunk& longitudes, const Chunk& latitudes,
                     std::uint8_t* verdicts) {
    const auto as = [&]<class T>(T) HWY_ATTR {
        lookUpAs(stencil, longitudes.values<T>().data(), latitudes.values<T>().data(), longitudes.size, verdicts);
    };
    longitudes.type == DataType::Float32 ? as(float{}) : as(double{});
}

} // namespace milliard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard {

HWY_EXPORT(lookUpPositions);

namespace {

/// The angles of some rows, each with its cosine and sine.
struct PickedAngles {
    std::vector<double> degrees;
    std::vector<double> cosines;
    std::vector<double> sines;

    PickedAngles(const Chunk& angles, std::span<const std::uint32_t> rows)
        : degrees(rows.size()), cosines(rows.size()), sines(rows.size()) {
        std::vector<double> radians(rows.size());
        for (std::size_t index = 0; index < rows.size(); ++index) {
            degrees[index] = angles.type == DataType::Float32 ? angles.values<float>()[rows[index]]
                                                              : angles.values<double>()[rows[index]];
            radians[index] = degrees[index] * degree;
        }
        maths::apply(maths::Unary::Cos, radians.data(), rows.size(), cosines.data());
        maths::apply(maths::Unary::Sin, radians.data(), rows.size(), sines.data());
    }
};

/// Whether the outline on the polygon's plane encloses each position.
Chunk testOnPlane(const SkyPolygon& polygon, const PickedAngles& longitudes, const PickedAngles& latitudes,
                  ChunkBuffer& output) {
    std::vector<double> x(longitudes.degrees.size());
    std::vector<double> y(x.size());
    for (std::size_t row = 0; row < x.size(); ++row) {
        const Vector3 direction{latitudes.cosines[row] * longitudes.cosines[row],
                                latitudes.cosines[row] * longitudes.sines[row], latitudes.sines[row]};
        const Point point = polygon.pointOf(direction);
        const double nullUnlessOnSky = std::abs(latitudes.degrees[row]) <= 90 ? 0 * direction.x : nullNumber;
        x[row] = point.x + nullUnlessOnSky;
        y[row] = point.y;
    }
    return testPoints(polygon.onPlane(), Chunk::of(std::span(x)), Chunk::of(std::span(y)), output);
}

} // namespace

Chunk testPositions(const SkyStencil& stencil, const Chunk& longitudes, const Chunk& latitudes, ChunkBuffer& output) {
    const std::span<std::uint8_t> result = output.values<std::uint8_t>(longitudes.size);
    HWY_DYNAMIC_DISPATCH(lookUpPositions)(stencil, longitudes, latitudes, result.data());

    const std::string_view verdicts(reinterpret_cast<const char*>(result.data()), result.size());
    constexpr auto boundary = static_cast<char>(Polygon::Cell::Boundary);
    std::vector<std::uint32_t> doubtful;
    for (std::size_t row = verdicts.find(boundary); row < result.size(); row = verdicts.find(boundary, row + 1)) {
        doubtful.push_back(static_cast<std::uint32_t>(row));
    }
    if (doubtful.empty()) {
        return {DataType::Bool, result.size(), result.data()};
    }

    const SkyPolygon& polygon = stencil.polygon();
    ChunkBuffer room;
    const Chunk enclosed = testOnPlane(polygon, {longitudes, doubtful}, {latitudes, doubtful}, room);
    for (std::size_t index = 0; index < doubtful.size(); ++index) {
        result[doubtful[index]] = enclosed.values<std::uint8_t>()[index] ^ (polygon.isInsideOut() ? 1U : 0U);
    }
    if (enclosed.nulls == nullptr) {
        return {DataType::Bool, result.size(), result.data()};
    }
    const std::span<std::uint8_t> nulls = output.nulls(result.size());
    std::ranges::fill(nulls, 0);
    for (std::size_t index = 0; index < doubtful.size(); ++index) {
        nulls[doubtful[index]] = enclosed.nulls[index];
    }
    return {DataType::Bool, result.size(), result.data(), nulls.data()};
}

} // namespace milliard
#endif
