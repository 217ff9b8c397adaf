#include "core/base/error.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/expr/loops.h"

#include <algorithm>
#include <cmath>

namespace milliard {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "mixed comparisons need a type that holds every int64");

long double exactValue(const Chunk& chunk, std::size_t row) {
    switch (chunk.type) {
    case DataType::Int64:
        return chunk.values<std::int64_t>()[row];
    case DataType::UInt64:
        return chunk.values<std::uint64_t>()[row];
    default:
        return chunk.values<double>()[row];
    }
}

/// For two of int64, uint64 and float64, neither of which holds all the values of another.
Chunk compareMixed(ComparisonKind comparison, std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<std::uint8_t> result = output.values<std::uint8_t>(inputs[0].size);
    const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
    const bool ifLess = comparison != ComparisonKind::Equal;
    const bool ifEqual = comparison == ComparisonKind::Equal || comparison == ComparisonKind::LessOrEqual;
    const bool ifGreater = comparison == ComparisonKind::Unequal;
    for (std::size_t row = 0; row < result.size(); ++row) {
        const long double a = exactValue(inputs[0], row);
        const long double b = exactValue(inputs[1], row);
        result[row] = static_cast<std::uint8_t>((a < b && ifLess) || (a == b && ifEqual) || (a > b && ifGreater));
        nulls[row] |= static_cast<std::uint8_t>(std::isunordered(a, b));
    }
    return {DataType::Bool, result.size(), result.data(), nulls.data()};
}

/// The type in which `step` meets `other`, with no loss except that a literal rounds to a float32 column's type.
DataType comparedType(const StepPtr& step, const StepPtr& other) {
    if (step->isNullConstant()) {
        return other->isNullConstant() ? DataType::Float64 : comparedType(other, step);
    }
    if (step->type == DataType::String) {
        return DataType::String;
    }
    if (other->type == DataType::Float32 && !other->constant && step->constant) {
        return DataType::Float32;
    }
    if (isFloat(step->type)) {
        const bool staysSingle = !step->constant && (other->constant || other->type == DataType::Float32);
        return staysSingle ? step->type : DataType::Float64;
    }
    const bool fitsDouble = step->constant ? std::abs(toDouble(*step->constant)) < 0x1p53 : byteSize(step->type) < 8;
    if (isFloat(other->type) && !other->isNullConstant() && fitsDouble) {
        return DataType::Float64;
    }
    const bool isUnsigned = other->type == DataType::UInt64 && step->constant && toDouble(*step->constant) >= 0;
    return isUnsigned || step->type == DataType::UInt64 ? DataType::UInt64 : DataType::Int64;
}

StepPtr compare(ComparisonKind comparison, const StepPtr& a, const StepPtr& b) {
    if ((a->type == DataType::String) != (b->type == DataType::String) && !a->isNullConstant() &&
        !b->isNullConstant()) {
        fail("text cannot be compared with a number");
    }
    const Arguments sides{convert(a, comparedType(a, b)), convert(b, comparedType(b, a))};
    const std::string name = fmt::format("compare {}", static_cast<int>(comparison));
    if (sides[0]->type != sides[1]->type) {
        return kernelStep(name, DataType::Bool, sides, std::bind_front(compareMixed, comparison));
    }
    return kernelStep(name, DataType::Bool, sides, [comparison](std::span<const Chunk> inputs, ChunkBuffer& output) {
        return loops::compare(comparison, inputs[0], inputs[1], output);
    });
}

Function comparing(std::string name, ComparisonKind comparison, bool isSwapped = false) {
    return {std::move(name), 2, 2, "", "", [=](const Arguments& sides) {
                return compare(comparison, sides[isSwapped ? 1 : 0], sides[isSwapped ? 0 : 1]);
            }};
}

StepPtr between(const Arguments& a) {
    return callStep("and", {callStep("<=", {a[1], a[0]}), callStep("<=", {a[0], a[2]})});
}

/// `members` are constants of the subject's type, none of them null.
template <class T>
StepPtr lookUp(const StepPtr& subject, const Arguments& members) {
    using Kept = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;
    std::vector<Kept> sorted;
    Digest key;
    for (const StepPtr& member : members) {
        sorted.push_back(std::get<Kept>(*member->constant));
        key = key.with(member->key);
    }
    std::sort(sorted.begin(), sorted.end());
    return kernelStep("in " + key.hex(), DataType::Bool, {subject},
                      [sorted = std::move(sorted)](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          const std::span<std::uint8_t> result = output.values<std::uint8_t>(inputs[0].size);
                          std::ranges::transform(inputs[0].values<T>(), result.begin(), [&](T value) {
                              return std::binary_search(sorted.begin(), sorted.end(), value);
                          });
                          const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
                          loops::flagNulls(inputs[0], nulls.data());
                          return Chunk{DataType::Bool, result.size(), result.data(), nulls.data()};
                      });
}

/// Constants go into a sorted set, so that a long list of ids costs a binary search.
StepPtr isIn(const Arguments& arguments) {
    const StepPtr subject = isExact(arguments[0]->type) ? widened(arguments[0]) : arguments[0];
    Arguments members;
    Arguments tests;
    for (const StepPtr& candidate : std::span(arguments).subspan(1)) {
        const StepPtr test = callStep("=", {subject, candidate});
        if (!candidate->constant || candidate->isNullConstant() || subject->constant) {
            tests.push_back(test);
        } else if (const StepPtr member = convert(candidate, subject->type);
                   subject->type == DataType::Float32 || callStep("=", {member, candidate})->constant == Value(true)) {
            members.push_back(member);
        }
    }
    tests.push_back(visitType(subject->type, [&]<class T>(T) {
        return lookUp<std::conditional_t<std::is_integral_v<T> && sizeof(T) < 8, std::int64_t, T>>(subject, members);
    }));
    return foldPairs(tests, [](const StepPtr& a, const StepPtr& b) { return callStep("or", {a, b}); });
}

Function extreme(const std::string& name, const std::string& wins, std::string help) {
    return {name, 2, Function::any, name + "(a, b, …)", std::move(help), [wins](const Arguments& arguments) {
                return foldPairs(arguments, [&](const StepPtr& a, const StepPtr& b) {
                    return callStep("if", {callStep(wins, {a, b}), a, b});
                });
            }};
}

} // namespace

std::vector<Function> comparisonFunctions() {
    return {
        comparing("=", ComparisonKind::Equal),
        comparing("!=", ComparisonKind::Unequal),
        comparing("<", ComparisonKind::Less),
        comparing("<=", ComparisonKind::LessOrEqual),
        comparing(">", ComparisonKind::Less, true),
        comparing(">=", ComparisonKind::LessOrEqual, true),
        {"from", 3, 3, "", "", between},
        {"in", 2, Function::any, "", "", isIn},
        extreme("min", "<", "the least of its arguments"),
        extreme("max", ">", "the greatest of its arguments"),
    };
}

} // namespace milliard
