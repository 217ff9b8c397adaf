#include "core/expr/healpix_kernel.h"

#include "core/sky/healpix.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/expr/healpix_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::healpix::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr double faceSide = 1 << finestOrder;

/// Taylor's series, which is good to the last bit up to π/4.
HWY_INLINE Doubles smallSine(Doubles angle) {
    const Doubles square = hn::Mul(angle, angle);
    Doubles sum = splat(-1 / 1'307'674'368'000.0);
    for (const double term :
         {1 / 6'227'020'800.0, -1 / 39'916'800.0, 1 / 362'880.0, -1 / 5040.0, 1 / 120.0, -1 / 6.0, 1.0}) {
        sum = hn::MulAdd(sum, square, splat(term));
    }
    return hn::Mul(sum, angle);
}

/// The steps of healpix::sheetPlaceOf(), with both zones worked out and one chosen. A lane that is off the sky, or
/// within a hair of its cell's edge, is left to the library as 0.
HWY_INLINE Words sheetCells(Doubles longitude, Doubles latitude) {
    const Doubles one = splat(1);
    const Doubles turns = hn::Mul(longitude, splat(1.0 / 360));
    const Doubles quarters = hn::Mul(hn::Sub(turns, hn::Floor(turns)), splat(4));
    const Doubles halfSine = smallSine(hn::Mul(hn::Sub(splat(90), hn::Abs(latitude)), splat(degree / 2)));

    const Doubles column = hn::Floor(quarters);
    const Doubles fromPole = hn::Mul(halfSine, splat(std::numbers::sqrt2 * std::numbers::sqrt3));
    const Doubles east = hn::Mul(hn::Sub(quarters, column), fromPole);
    const Doubles west = hn::Sub(fromPole, east);
    const Mask isNorth = hn::Gt(latitude, splat(0));
    const Doubles polarX = hn::Add(column, hn::IfThenElse(isNorth, hn::Sub(one, west), east));
    const Doubles polarY = hn::IfThenElse(isNorth, hn::Sub(one, east), hn::Add(west, splat(2)));

    const Doubles height = hn::CopySign(hn::NegMulAdd(hn::Mul(halfSine, halfSine), splat(1.5), splat(0.75)), latitude);
    const Doubles falling = hn::Sub(hn::Add(quarters, splat(0.5)), height);
    const Doubles rising = hn::Add(hn::Add(quarters, splat(0.5)), height);
    const Doubles a = hn::Floor(falling);
    const Doubles b = hn::Floor(rising);
    const Doubles lesser = hn::Min(a, b);
    const Doubles beltX = hn::Add(hn::IfThenElseZero(hn::Lt(lesser, splat(4)), lesser), hn::Sub(rising, b));
    const Doubles beltY = hn::Sub(hn::Add(splat(2), hn::Sub(a, b)), hn::Sub(falling, a));

    const Mask isPolar = hn::Lt(fromPole, one);
    const Doubles x = hn::Mul(hn::IfThenElse(isPolar, polarX, beltX), splat(faceSide));
    const Doubles y = hn::Mul(hn::IfThenElse(isPolar, polarY, beltY), splat(faceSide));
    const Doubles wholeX = hn::Floor(x);
    const Doubles wholeY = hn::Floor(y);
    const Doubles offCentre =
        hn::Max(hn::Abs(hn::Sub(hn::Sub(x, wholeX), splat(0.5))), hn::Abs(hn::Sub(hn::Sub(y, wholeY), splat(0.5))));
    const Mask isSure = hn::And(hn::Lt(offCentre, splat(0.5 - 1e-4)),
                                hn::And(hn::Le(hn::Abs(longitude), splat(720)), hn::Le(hn::Abs(latitude), splat(90))));

    // Added to 2^52, a whole number lies in the low bits.
    const Words bitsX = hn::BitCast(words, hn::Add(wholeX, splat(0x1p52)));
    const Words bitsY = hn::BitCast(words, hn::Add(wholeY, splat(0x1p52)));
    const Words both = hn::Or(hn::And(bitsX, hn::Set(words, 0xffff'ffff)), hn::ShiftLeft<32>(bitsY));
    return hn::IfThenElseZero(hn::RebindMask(words, isSure), both);
}

template <class T>
void locateAs(const T* longitudes, const T* latitudes, std::size_t count, std::uint64_t* cells) {
    constexpr std::size_t batch = 8 * lanes;
    for (std::size_t first = 0; first < count; first += batch) {
        const std::size_t end = std::min(first + batch, count);
        auto isDoubtful = hn::FirstN(words, end - first < batch ? 1 : 0);
        std::size_t row = first;
#pragma GCC unroll 2
        for (; row + lanes <= end; row += lanes) {
            prefetch(longitudes + row);
            prefetch(latitudes + row);
            const Words found = sheetCells(load(longitudes + row), load(latitudes + row));
            isDoubtful = hn::Or(isDoubtful, hn::Eq(found, hn::Zero(words)));
            hn::StoreU(found, words, cells + row);
        }
        std::fill(cells + row, cells + end, 0);
        for (row = hn::AllFalse(words, isDoubtful) ? end : first; row < end; ++row) {
            if (const SkyPosition position{longitudes[row], latitudes[row]}; !isOnSky(position)) {
                cells[row] = offSky;
            } else if (cells[row] == 0) {
                const Point place = sheetPlaceOf(cellOf(position));
                cells[row] = static_cast<std::uint64_t>(place.x * faceSide) |
                             static_cast<std::uint64_t>(place.y * faceSide) << 32;
            }
        }
    }
}

void locateAll(const Chunk& longitudes, const Chunk& latitudes, std::uint64_t* cells) {
    if (longitudes.type == DataType::Float32) {
        locateAs(longitudes.values<float>().data(), latitudes.values<float>().data(), longitudes.size, cells);
    } else {
        locateAs(longitudes.values<double>().data(), latitudes.values<double>().data(), longitudes.size, cells);
    }
}

/// Plain enough for the compiler to vectorise.
void numberAll(std::span<const std::uint64_t> cells, int order, std::int64_t* numbers) {
    const auto spread = [](std::uint64_t bits) {
        bits &= (1U << finestOrder) - 1;
        bits = (bits | bits << 16) & 0x0000'ffff'0000'ffff;
        bits = (bits | bits << 8) & 0x00ff'00ff'00ff'00ff;
        bits = (bits | bits << 4) & 0x0f0f'0f0f'0f0f'0f0f;
        bits = (bits | bits << 2) & 0x3333'3333'3333'3333;
        return (bits | bits << 1) & 0x5555'5555'5555'5555;
    };
    const std::uint64_t shift = 2 * static_cast<std::uint64_t>(finestOrder - order);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const std::uint64_t x = cells[row] & 0xffff'ffff;
        const std::uint64_t y = cells[row] >> 32;
        const std::uint64_t face = ((y >> finestOrder) * 4 + (x >> finestOrder)) & 15;
        numbers[row] = static_cast<std::int64_t>((face << 2 * finestOrder | spread(x) | spread(y) << 1) >> shift);
    }
}

void placeAll(std::span<const std::uint64_t> cells, int shift, double* places) {
    const auto placeVector = [&](auto tag, std::size_t row) HWY_ATTR {
        const hn::RebindToUnsigned<decltype(tag)> bits;
        const auto steps = hn::And(hn::ShiftRightSame(hn::LoadU(bits, &cells[row]), shift), hn::Set(bits, 0xffff'ffff));
        const auto biased = hn::BitCast(tag, hn::Or(steps, hn::BitCast(bits, hn::Set(tag, 0x1p52))));
        const auto centres = hn::Mul(hn::Sub(biased, hn::Set(tag, 0x1p52 - 0.5)), hn::Set(tag, 1 / faceSide));
        // The sheet is four faces wide, and offSky lies beyond.
        hn::StoreU(hn::IfThenElse(hn::Lt(centres, hn::Set(tag, 4)), centres, hn::Set(tag, nullNumber)), tag,
                   places + row);
    };
    std::size_t row = 0;
    for (; row + lanes <= cells.size(); row += lanes) {
        placeVector(doubles, row);
    }
    for (; row < cells.size(); ++row) {
        placeVector(hn::CappedTag<double, 1>(), row);
    }
}

} // namespace milliard::healpix::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard::healpix {

HWY_EXPORT(locateAll);
HWY_EXPORT(numberAll);
HWY_EXPORT(placeAll);

void locate(const Chunk& longitudes, const Chunk& latitudes, std::uint64_t* cells) {
    HWY_DYNAMIC_DISPATCH(locateAll)(longitudes, latitudes, cells);
}

void number(std::span<const std::uint64_t> cells, int order, std::int64_t* numbers) {
    HWY_DYNAMIC_DISPATCH(numberAll)(cells, order, numbers);
}

void place(std::span<const std::uint64_t> cells, int shift, double* places) {
    HWY_DYNAMIC_DISPATCH(placeAll)(cells, shift, places);
}

} // namespace milliard::healpix
#endif
