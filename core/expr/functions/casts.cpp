// Functions that give a value another type, or a label.

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"

#include <algorithm>

namespace milliard {
namespace {

template <class Number>
StepPtr parsed(const StepPtr& text) {
    return kernelStep(
        "parse", dataTypeOf<Number>(), {requireText(text)}, [](std::span<const Chunk> inputs, ChunkBuffer& output) {
            const std::span<Number> numbers = output.values<Number>(inputs[0].size);
            const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
            for (std::size_t row = 0; row < numbers.size(); ++row) {
                const std::optional<Number> number =
                    nulls[row] != 0 ? std::nullopt : numberIn<Number>(inputs[0].values<std::string_view>()[row]);
                numbers[row] = number.value_or(nullValue<Number>());
                nulls[row] = number ? 0 : 1;
            }
            return Chunk::of(numbers, std::is_integral_v<Number> ? nulls.data() : nullptr);
        });
}

Function toNumber(const std::string& name, DataType type, std::string help) {
    return {name, 1, 1, name + "(x)", std::move(help), [type](const Arguments& a) {
                return convert(a[0]->type != DataType::String ? a[0]
                               : isFloat(type)                ? parsed<double>(a[0])
                                                              : parsed<std::int64_t>(a[0]),
                               type);
            }};
}

StepPtr written(const Arguments& arguments) {
    StepPtr value = requireScalar(arguments[0]);
    if (value->type == DataType::String) {
        return value;
    }
    const Kernel kernel = [isTime = value->type == DataType::Time,
                           unit = value->timeUnit](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<std::string_view> texts = output.values<std::string_view>(inputs[0].size);
        const std::span<std::uint8_t> nulls = output.nulls(texts.size());
        for (std::size_t row = 0; row < texts.size(); ++row) {
            nulls[row] = inputs[0].isNull(row) ? 1 : 0;
            texts[row] = nulls[row] != 0 ? ""
                                         : output.keep(isTime ? timeText(inputs[0].values<std::int64_t>()[row], unit)
                                                              : toText(valueAt(inputs[0], row)));
        }
        return Chunk::of(texts, nulls.data());
    };
    return kernelStep("text", DataType::String, {value}, kernel);
}

StepPtr inMicroseconds(const Arguments& arguments) {
    constexpr TimeUnit unit = TimeUnit::Microsecond;
    const StepPtr& value = arguments[0];
    if (value->type != DataType::Time) {
        return parsedTime(value, unit);
    }
    const bool isFiner = value->timeUnit > unit;
    const std::int64_t ratio =
        isFiner ? ticksPerDay(value->timeUnit) / ticksPerDay(unit) : ticksPerDay(unit) / ticksPerDay(value->timeUnit);
    return asTime(callStep(isFiner ? "div" : "*", {value, constantStep(ratio)}), unit);
}

StepPtr inSeconds(const Arguments& arguments) {
    const StepPtr time = arguments[0]->type == DataType::Time ? arguments[0] : inMicroseconds(arguments);
    const bool isDate = time->timeUnit == TimeUnit::Day;
    const auto factor = static_cast<double>(isDate ? ticksPerDay(TimeUnit::Second) : ticksPerSecond(time->timeUnit));
    return callStep(isDate ? "*" : "/", {toFloat64(time), constantStep(factor)});
}

StepPtr gathered(const Arguments& arguments) {
    Step step{.key = Digest().with("array"), .shape = {std::ssize(arguments)}};
    for (const StepPtr& argument : arguments) {
        step.key = step.key.with(step.inputs.emplace_back(toFloat64(argument))->key);
    }
    step.kernel = [](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> values = output.values<double>(inputs[0].size * inputs.size());
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = inputs[index % inputs.size()].values<double>()[index / inputs.size()];
        }
        return Chunk::of(values);
    };
    return std::make_shared<Step>(std::move(step));
}

StepPtr withUnit(const Arguments& arguments) {
    if (!requireText(arguments[1])->constant) {
        fail("the unit must be the same for all rows");
    }
    return arguments[0];
}

} // namespace

std::vector<Function> castFunctions() {
    return {
        toNumber("int", DataType::Int64,
                 "a number or its text, without a fraction, as an int64; null if it does not fit"),
        toNumber("int32", DataType::Int32, "the same as int, in 32 bits"),
        toNumber("int16", DataType::Int16, "the same as int, in 16 bits"),
        toNumber("float", DataType::Float64, "a number or its text, as a float64"),
        toNumber("float32", DataType::Float32, "the same as float, rounded to a float32"),
        {"text", 1, 1, "text(x)", "x as it is written", written},
        {"time", 1, 1, "time(text)", "a time in microseconds, from text such as '2024-02-29T12:00'", inMicroseconds},
        {"seconds", 1, 1, "seconds(time)", "the seconds since 1970, as a float64, whatever the time's unit", inSeconds},
        {"array", 2, Function::any, "array(a, b, …)", "an array of float64", gathered},
        {"with_unit", 2, 2, "with_unit(x, 'unit')", "x as it is, labelled with that unit", withUnit},
    };
}

} // namespace milliard
