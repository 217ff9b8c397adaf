#include "core/expr/vector_maths.h"

#include "core/expr/read_ahead.h"

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/expr/vector_maths.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace milliard::maths::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;
using Limits = std::numeric_limits<double>;
using Reference = double (*)(double);

template <class Function, class... Inputs>
HWY_INLINE void map(std::size_t count, double* result, const ReadAhead upcoming, const Function& function,
                    const Inputs*... inputs) {
    // A polynomial waits on its own results, so several vectors go through it side by side.
    constexpr std::size_t together = 4;
    std::size_t row = 0;
    for (; row + together * lanes <= count; row += together * lanes) {
        for (std::size_t line = 0; line < together * lanes; line += 8) {
            (prefetch(inputs + row + line), ...);
            upcoming.fetch(row + line);
        }
        Doubles results[together];
#pragma GCC unroll 4
        for (std::size_t index = 0; index < together; ++index) {
            results[index] = function(load(inputs + row + index * lanes)...);
        }
#pragma GCC unroll 4
        for (std::size_t index = 0; index < together; ++index) {
            hn::StoreU(results[index], doubles, result + row + index * lanes);
        }
    }
    for (; row < count; row += lanes) {
        const std::size_t left = std::min(count - row, lanes);
        HWY_ALIGN double last[lanes];
        hn::Store(function(loadPadded(inputs + row, left, 1)...), doubles, last);
        std::copy_n(last, left, result + row);
    }
}

HWY_NOINLINE Doubles redo(Doubles x, Doubles fast, Mask where, Reference reference) {
    HWY_ALIGN double values[lanes];
    hn::Store(x, doubles, values);
    std::transform(values, values + lanes, values, reference);
    return hn::IfThenElse(where, hn::Load(doubles, values), fast);
}

/// Highway's functions return finite nonsense for NaN and outside their domain, which would turn nulls into data.
HWY_INLINE Doubles guarded(Doubles x, Doubles fast, Mask needsReference, Reference reference) {
    const Doubles result = hn::IfThenElse(hn::IsNaN(x), x, fast);
    return hn::AllFalse(doubles, needsReference) ? result : redo(x, result, needsReference, reference);
}

/// Keeps the fast function's own arithmetic defined where its result is thrown away.
HWY_INLINE Doubles within(Doubles x, double limit) {
    return hn::IfThenElseZero(hn::Le(hn::Abs(x), splat(limit)), x);
}

HWY_INLINE Mask beyond(Doubles x, double limit) {
    return hn::Gt(hn::Abs(x), splat(limit));
}

HWY_INLINE Doubles logarithm(Doubles x, double perNaturalUnit, Reference reference) {
    const Doubles zero = splat(0);
    const Mask isPositive = hn::Gt(x, zero);
    const Mask isNormal = hn::And(hn::Ge(x, splat(Limits::min())), hn::Le(x, splat(Limits::max())));
    const Doubles fast = hn::Mul(hn::Log(doubles, hn::IfThenElse(isNormal, x, splat(3))), splat(perNaturalUnit));
    // People rely on log10(1000) being 3 and not a hair less.
    const Mask isNearWhole = hn::Lt(hn::Abs(hn::Sub(fast, hn::Round(fast))), splat(1e-12));
    const Doubles notPositive = hn::IfThenElse(hn::Eq(x, zero), splat(-Limits::infinity()), splat(Limits::quiet_NaN()));
    return guarded(x, hn::IfThenElse(isPositive, fast, notPositive),
                   hn::Or(isNearWhole, hn::AndNot(isNormal, isPositive)), reference);
}

constexpr double largestAngle = 30'000;

/// At its crests the fast function misses 1 to either side, but cos(0) must be 1, and acos(cos(x)) a number.
HWY_INLINE Doubles wave(Doubles x, Doubles fast, Reference reference) {
    const Mask isAtCrest = hn::And(hn::Eq(x, x), beyond(fast, 1 - 1e-15));
    return guarded(x, fast, hn::Or(beyond(x, largestAngle), isAtCrest), reference);
}

void applyUnary(Unary function, const double* input, std::size_t count, double* result) {
    const bool isSlow = function >= Unary::Exp || function == Unary::Sqrt;
    const ReadAhead upcoming = isSlow ? std::exchange(ReadAhead::ofThisThread(), {}) : ReadAhead();
    const auto each = [&](const auto& operation) HWY_ATTR { map(count, result, upcoming, operation, input); };
    // A pass of its own, since a branch would keep vectors from going side by side.
    const auto mend = [&](const auto& operation) HWY_ATTR { map(count, result, {}, operation, input, result); };
    constexpr double largestExponent = 700;

    switch (function) {
    case Unary::Abs:
        return each([](Doubles x) HWY_ATTR { return hn::Abs(x); });
    case Unary::Sqrt:
        return each([](Doubles x) HWY_ATTR { return hn::Sqrt(x); });
    case Unary::Floor:
        return each([](Doubles x) HWY_ATTR { return hn::Floor(x); });
    case Unary::Ceil:
        return each([](Doubles x) HWY_ATTR { return hn::Ceil(x); });
    case Unary::Round:
        return each([](Doubles x) HWY_ATTR { return hn::Round(x); });
    case Unary::Exp:
        each([](Doubles x) HWY_ATTR { return hn::Exp(doubles, within(x, largestExponent)); });
        return mend([](Doubles x, Doubles fast)
                        HWY_ATTR { return guarded(x, fast, beyond(x, largestExponent), ::exp); });
    case Unary::Log:
        return each([](Doubles x) HWY_ATTR { return logarithm(x, 1, ::log); });
    case Unary::Log2:
        return each([](Doubles x) HWY_ATTR { return logarithm(x, M_LOG2E, ::log2); });
    case Unary::Log10:
        return each([](Doubles x) HWY_ATTR { return logarithm(x, M_LOG10E, ::log10); });
    case Unary::Sin:
        each([](Doubles x) HWY_ATTR { return hn::Sin(doubles, within(x, largestAngle)); });
        return mend([](Doubles x, Doubles fast) HWY_ATTR { return wave(x, fast, ::sin); });
    case Unary::Cos:
        each([](Doubles x) HWY_ATTR { return hn::Cos(doubles, within(x, largestAngle)); });
        return mend([](Doubles x, Doubles fast) HWY_ATTR { return wave(x, fast, ::cos); });
    }
}

/// Into [end - 360, end). An angle that is there already keeps every bit.
HWY_INLINE Doubles wrap(Doubles angle, Doubles end) {
    const Doubles start = hn::Sub(end, splat(360));
    const auto isBeyond = [&](Doubles x) HWY_ATTR { return hn::Or(hn::Lt(x, start), hn::Ge(x, end)); };
    const Doubles turns = hn::Floor(hn::Mul(hn::Sub(angle, start), splat(1.0 / 360)));
    const Doubles moved = hn::Sub(angle, hn::Mul(turns, splat(360)));
    // Only at the seam can rounding leave the moved angle beyond an end.
    return hn::IfThenElse(hn::And(hn::Ge(angle, start), hn::Lt(angle, end)), angle,
                          hn::IfThenElse(isBeyond(moved), start, moved));
}

void applyBinary(Binary function, const double* left, const double* right, std::size_t count, double* result) {
    const auto each = [&](const auto& operation) HWY_ATTR { map(count, result, {}, operation, left, right); };
    switch (function) {
    case Binary::Add:
        return each([](Doubles a, Doubles b) HWY_ATTR { return hn::Add(a, b); });
    case Binary::Subtract:
        return each([](Doubles a, Doubles b) HWY_ATTR { return hn::Sub(a, b); });
    case Binary::Multiply:
        return each([](Doubles a, Doubles b) HWY_ATTR { return hn::Mul(a, b); });
    case Binary::Divide:
        return each([](Doubles a, Doubles b) HWY_ATTR { return hn::Div(a, b); });
    case Binary::Wrap:
        return each([](Doubles a, Doubles b) HWY_ATTR { return wrap(a, b); });
    }
}

std::size_t findInBox(const double* x, const double* y, std::size_t count, const Box& box, std::uint64_t* places) {
    const Box bounds = box;
    std::size_t found = 0;
    std::size_t row = 0;
    for (; row + lanes <= count; row += lanes) {
        prefetch(x + row);
        prefetch(y + row);
        const Mask inside = hn::And(isWithin(load(x + row), bounds.x), isWithin(load(y + row), bounds.y));
        found += storeWhere(inside, hn::Add(hn::Set(words, row), hn::Iota(words, 0)), places + found);
    }
    for (; row < count; ++row) {
        places[found] = row;
        found += static_cast<std::size_t>(bounds.contains({x[row], y[row]}));
    }
    return found;
}

std::int64_t target() {
    return HWY_TARGET;
}

} // namespace milliard::maths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard::maths {

HWY_EXPORT(applyUnary);
HWY_EXPORT(applyBinary);
HWY_EXPORT(findInBox);
HWY_EXPORT(target);

bool hasVectors() {
    return (HWY_DYNAMIC_DISPATCH(target)() & (HWY_SCALAR | HWY_EMU128)) == 0;
}

std::int64_t kernelIdentity() {
    // Raise it when a function of the expression language changes its results, or indexes on disk would disagree.
    constexpr int version = 1;
    return version * 64 + std::countr_zero(static_cast<std::uint64_t>(HWY_DYNAMIC_DISPATCH(target)()));
}

void apply(Unary function, const double* x, std::size_t count, double* result) {
    HWY_DYNAMIC_DISPATCH(applyUnary)(function, x, count, result);
}

void apply(Binary function, const double* a, const double* b, std::size_t count, double* result) {
    HWY_DYNAMIC_DISPATCH(applyBinary)(function, a, b, count, result);
}

std::size_t findInBox(const double* x, const double* y, std::size_t count, const Box& box, std::uint64_t* places) {
    return HWY_DYNAMIC_DISPATCH(findInBox)(x, y, count, box, places);
}

} // namespace milliard::maths
#endif
