#include "core/expr/loops.h"

#include "core/expr/step.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/expr/loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::loops::HWY_NAMESPACE {

using Flag = std::uint8_t;

template <class T>
void widen(const T* HWY_RESTRICT from, const Flag* HWY_RESTRICT nulls, std::size_t count, double* HWY_RESTRICT to) {
    constexpr std::size_t stripe = 64;
    for (std::size_t first = 0; first < count; first += stripe) {
        for (std::size_t line = 0; line < stripe; line += 64 / sizeof(T)) {
            simd::HWY_NAMESPACE::prefetch(from + first + line);
        }
        for (std::size_t row = first; row < std::min(first + stripe, count); ++row) {
            to[row] = static_cast<double>(from[row]);
        }
    }
    for (std::size_t row = 0; nulls != nullptr && row < count; ++row) {
        to[row] = nulls[row] != 0 ? nullNumber : to[row];
    }
}

void toFloat64(const Chunk& numbers, double* result) {
    visitType(numbers.type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            widen(numbers.values<T>().data(), numbers.nulls, numbers.size, result);
        }
    });
}

template <class T>
void flagNaNs(const T* HWY_RESTRICT values, std::size_t count, Flag* HWY_RESTRICT flags) {
    for (std::size_t row = 0; row < count; ++row) {
        flags[row] |= static_cast<Flag>(__builtin_isnan(values[row]));
    }
}

void flagNulls(const Chunk& values, Flag* HWY_RESTRICT flags) {
    const std::size_t count = values.size;
    if (values.type == DataType::Float64) {
        flagNaNs(values.values<double>().data(), count, flags);
    } else if (values.type == DataType::Float32) {
        flagNaNs(values.values<float>().data(), count, flags);
    } else if (const Flag* nulls = values.nulls) {
        for (std::size_t row = 0; row < count; ++row) {
            flags[row] |= nulls[row];
        }
    }
}

template <class T, class Test>
void compareBy(Test test, const Chunk& left, const Chunk& right, Flag* HWY_RESTRICT result, Flag* HWY_RESTRICT nulls) {
    const T* a = left.values<T>().data();
    const T* b = right.values<T>().data();
    const Flag* aNull = nullFlags(left);
    const Flag* bNull = nullFlags(right);
    for (std::size_t row = 0, count = left.size; row < count; ++row) {
        result[row] = static_cast<Flag>(test(a[row], b[row]));
        if constexpr (std::is_floating_point_v<T>) {
            nulls[row] = static_cast<Flag>(__builtin_isunordered(a[row], b[row]));
        } else {
            nulls[row] = aNull[row] | bNull[row];
        }
    }
}

void compare(ComparisonKind comparison, const Chunk& left, const Chunk& right, Flag* result, Flag* nulls) {
    visitType(left.type, [&]<class T>(T) {
        if constexpr (!std::is_integral_v<T> || sizeof(T) == 8) {
            switch (comparison) {
            case ComparisonKind::Less:
                return compareBy<T>(std::less<>(), left, right, result, nulls);
            case ComparisonKind::LessOrEqual:
                return compareBy<T>(std::less_equal<>(), left, right, result, nulls);
            case ComparisonKind::Equal:
                return compareBy<T>(std::equal_to<>(), left, right, result, nulls);
            case ComparisonKind::Unequal:
                return compareBy<T>(std::not_equal_to<>(), left, right, result, nulls);
            }
        }
    });
}

void connect(bool decisive, const Chunk& left, const Chunk& right, Flag* HWY_RESTRICT result,
             Flag* HWY_RESTRICT nulls) {
    const Flag* a = left.values<Flag>().data();
    const Flag* b = right.values<Flag>().data();
    const Flag* aNull = nullFlags(left);
    const Flag* bNull = nullFlags(right);
    const auto other = static_cast<Flag>(!decisive);
    for (std::size_t row = 0, count = left.size; row < count; ++row) {
        const Flag isDecided = ((a[row] ^ other) & (aNull[row] ^ 1)) | ((b[row] ^ other) & (bNull[row] ^ 1));
        result[row] = isDecided ^ other;
        nulls[row] = (aNull[row] | bNull[row]) & (isDecided ^ 1);
    }
}

template <class T>
void pick(const Flag* HWY_RESTRICT condition, const T* yes, const T* no, std::size_t count, T* HWY_RESTRICT result) {
    for (std::size_t row = 0; row < count; ++row) {
        // Loading both lets the compiler blend instead of branch.
        const T a = yes[row];
        const T b = no[row];
        result[row] = condition[row] != 0 ? a : b;
    }
}

Chunk choose(const Chunk& condition, const Chunk& yes, const Chunk& no, ChunkBuffer& output) {
    const std::size_t count = yes.size;
    const Flag* flags = condition.values<Flag>().data();
    Chunk result{yes.type, count};
    visitType(yes.type, [&]<class T>(T) {
        T* values = output.values<T>(count).data();
        pick(flags, yes.values<T>().data(), no.values<T>().data(), count, values);
        result.data = values;
        if constexpr (std::is_floating_point_v<T>) {
            const Flag* HWY_RESTRICT unknown = nullFlags(condition);
            for (std::size_t row = 0; row < count; ++row) {
                values[row] = unknown[row] != 0 ? std::numeric_limits<T>::quiet_NaN() : values[row];
            }
        } else {
            Flag* nulls = output.nulls(count).data();
            pick(flags, nullFlags(yes), nullFlags(no), count, nulls);
            HWY_NAMESPACE::flagNulls(condition, nulls);
            result.nulls = nulls;
        }
    });
    return result;
}

} // namespace milliard::loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard::loops {

HWY_EXPORT(toFloat64);
HWY_EXPORT(flagNulls);
HWY_EXPORT(compare);
HWY_EXPORT(connect);
HWY_EXPORT(choose);

Chunk toFloat64(const Chunk& numbers, ChunkBuffer& output) {
    const std::span<double> result = output.values<double>(numbers.size);
    HWY_DYNAMIC_DISPATCH(toFloat64)(numbers, result.data());
    return Chunk::of(result);
}

Chunk compare(ComparisonKind comparison, const Chunk& left, const Chunk& right, ChunkBuffer& output) {
    std::uint8_t* result = output.values<std::uint8_t>(left.size).data();
    std::uint8_t* nulls = output.nulls(left.size).data();
    HWY_DYNAMIC_DISPATCH(compare)(comparison, left, right, result, nulls);
    return {DataType::Bool, left.size, result, nulls};
}

Chunk connect(bool decisive, const Chunk& left, const Chunk& right, ChunkBuffer& output) {
    std::uint8_t* result = output.values<std::uint8_t>(left.size).data();
    std::uint8_t* nulls = output.nulls(left.size).data();
    HWY_DYNAMIC_DISPATCH(connect)(decisive, left, right, result, nulls);
    return {DataType::Bool, left.size, result, nulls};
}

Chunk choose(const Chunk& condition, const Chunk& yes, const Chunk& no, ChunkBuffer& output) {
    return HWY_DYNAMIC_DISPATCH(choose)(condition, yes, no, output);
}

void flagNulls(const Chunk& values, std::uint8_t* flags) {
    HWY_DYNAMIC_DISPATCH(flagNulls)(values, flags);
}

} // namespace milliard::loops
#endif
