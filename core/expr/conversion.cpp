#include "core/expr/conversion.h"

#include "core/base/error.h"
#include "core/expr/loops.h"
#include "core/formats/time_text.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace milliard {
namespace {

template <class To, class From>
bool fits(From value) {
    if constexpr (std::is_floating_point_v<From>) {
        const double beyond = std::ldexp(1.0, std::numeric_limits<To>::digits);
        return std::trunc(value) >= static_cast<double>(std::numeric_limits<To>::min()) && value < beyond;
    } else {
        return std::in_range<To>(value);
    }
}

template <class To>
Chunk toInteger(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<To> values = output.values<To>(inputs[0].size);
    const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
    visitType(inputs[0].type, [&]<class From>(From) {
        if constexpr (std::is_arithmetic_v<From>) {
            const std::span<const From> from = inputs[0].values<From>();
            for (std::size_t row = 0; row < from.size(); ++row) {
                const bool isHeld = fits<To>(from[row]);
                values[row] = isHeld ? static_cast<To>(from[row]) : 0;
                nulls[row] |= static_cast<std::uint8_t>(!isHeld);
            }
        }
    });
    return Chunk::of(values, nulls.data());
}

Chunk toSingle(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<float> values = output.values<float>(inputs[0].size);
    std::ranges::transform(inputs[0].values<double>(), values.begin(), [](double x) { return static_cast<float>(x); });
    return Chunk::of(values);
}

DataType commonType(std::span<const StepPtr> steps) {
    const auto all = [&](auto test) {
        return std::ranges::all_of(steps, [&](const StepPtr& step) { return step->isNullConstant() || test(step); });
    };
    for (const DataType type : {DataType::Float64, DataType::String, DataType::Bool}) {
        if (all([type](const StepPtr& step) { return step->type == type; })) {
            return type;
        }
    }
    if (all([](const StepPtr& step) { return isExact(step->type); })) {
        return all([](const StepPtr& step) { return step->type != DataType::UInt64; }) ? DataType::Int64
                                                                                       : DataType::UInt64;
    }
    if (!all([](const StepPtr& step) { return step->type != DataType::String; })) {
        fail("text and numbers cannot be mixed here");
    }
    // `coalesce(mag, 99) = 12.3` should find what `mag = 12.3` finds.
    const bool isSingle = all([](const StepPtr& step) {
        const double constant = toDouble(step->constant.value_or(Value()));
        return step->type == DataType::Float32 || static_cast<float>(constant) == constant;
    });
    const bool hasSingle = !all([](const StepPtr& step) { return step->type != DataType::Float32; });
    return isSingle && hasSingle ? DataType::Float32 : DataType::Float64;
}

} // namespace

StepPtr requireScalar(const StepPtr& step) {
    if (!step->list.empty()) {
        fail("a list in square brackets cannot be used here");
    }
    // An array of one is laid out like a scalar, and is how astropy writes a bool in a VOTable.
    if (step->valuesPerRow() != 1) {
        fail("this is an array; pick one element, as in name[0]");
    }
    return step;
}

StepPtr requireNumber(const StepPtr& step) {
    if (requireScalar(step)->type == DataType::String) {
        fail("a number is needed here, not text");
    }
    return step;
}

StepPtr requireText(const StepPtr& step) {
    if (step->isNullConstant()) {
        return constantStep({}, DataType::String);
    }
    if (requireScalar(step)->type != DataType::String) {
        fail("text is needed here, not a number");
    }
    return step;
}

StepPtr convert(const StepPtr& step, DataType type) {
    if (requireScalar(step)->type == type) {
        return step;
    }
    if (step->isNullConstant()) {
        return constantStep({}, type);
    }
    requireNumber(step);
    switch (type) {
    case DataType::Int16:
        return kernelStep("convert", type, {step}, toInteger<std::int16_t>);
    case DataType::Int32:
        return kernelStep("convert", type, {step}, toInteger<std::int32_t>);
    case DataType::Int64:
        return kernelStep("convert", type, {step}, toInteger<std::int64_t>);
    case DataType::UInt64:
        return kernelStep("convert", type, {step}, toInteger<std::uint64_t>);
    case DataType::Float32:
        return kernelStep("convert", type, {toFloat64(step)}, toSingle);
    default:
        return kernelStep("convert", DataType::Float64, {step}, [](std::span<const Chunk> inputs, ChunkBuffer& output) {
            return loops::toFloat64(inputs[0], output);
        });
    }
}

StepPtr toFloat(const StepPtr& step) {
    return isFloat(requireScalar(step)->type) ? step : toFloat64(step);
}

std::vector<StepPtr> toLikeFloats(const StepPtr& first, const StepPtr& second) {
    const auto asFloat = first->type == second->type ? toFloat : toFloat64;
    return {asFloat(first), asFloat(second)};
}

StepPtr widened(const StepPtr& step) {
    return convert(step, step->type == DataType::UInt64 ? DataType::UInt64 : DataType::Int64);
}

StepPtr asTime(const StepPtr& ticks, TimeUnit unit) {
    Step step = *kernelStep("time", DataType::Time, {convert(ticks, DataType::Int64)},
                            [](std::span<const Chunk> inputs, ChunkBuffer& output) {
                                Chunk times = output.copy(inputs[0]);
                                times.type = DataType::Time;
                                return times;
                            });
    step.key = step.key.with(unit);
    step.timeUnit = unit;
    return std::make_shared<Step>(std::move(step));
}

StepPtr parsedTime(const StepPtr& text, TimeUnit unit) {
    const Kernel kernel = [unit](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<std::int64_t> ticks = output.values<std::int64_t>(inputs[0].size);
        const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
        for (std::size_t row = 0; row < ticks.size(); ++row) {
            const auto written = nulls[row] != 0 ? std::nullopt : parseTime(inputs[0].values<std::string_view>()[row]);
            const std::optional<std::int64_t> count = written ? written->ticks(unit) : std::nullopt;
            ticks[row] = count.value_or(0);
            nulls[row] = count ? 0 : 1;
        }
        return Chunk::of(ticks, nulls.data());
    };
    return asTime(
        kernelStep(fmt::format("ticks {}", static_cast<int>(unit)), DataType::Int64, {requireText(text)}, kernel),
        unit);
}

StepPtr toCondition(const StepPtr& step) {
    if (requireScalar(step)->type == DataType::Bool || step->isNullConstant()) {
        return convert(step, DataType::Bool);
    }
    if (!isInteger(step->type)) {
        fail("a condition is needed here, such as x > 0");
    }
    const StepPtr wide = widened(step);
    return kernelStep("!=", DataType::Bool, {wide, constantStep(std::int64_t{0}, wide->type)},
                      [](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          return loops::compare(ComparisonKind::Unequal, inputs[0], inputs[1], output);
                      });
}

std::vector<StepPtr> toCommonType(std::vector<StepPtr> steps) {
    const DataType type = commonType(steps);
    for (StepPtr& step : steps) {
        step = convert(step, type);
    }
    return steps;
}

} // namespace milliard
