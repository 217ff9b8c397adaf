// Functions of text and of arrays.

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/utf8.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"

#include <algorithm>
#include <array>

namespace milliard {
namespace {

using Text = std::string_view;

std::size_t nextCharacter(Text text, std::size_t position) {
    return std::find_if(text.begin() + position + 1, text.end(), startsCharacter) - text.begin();
}

/// Only the last % ever needs a second try, so no pattern takes exponential time.
bool matches(Text text, Text pattern) {
    std::size_t at = 0;
    std::size_t next = 0;
    std::size_t afterPercent = Text::npos;
    std::size_t retryFrom = 0;
    while (at < text.size()) {
        if (next < pattern.size() && pattern[next] == '%') {
            afterPercent = ++next;
            retryFrom = at;
        } else if (next < pattern.size() && (pattern[next] == '_' || pattern[next] == text[at])) {
            at = pattern[next++] == '_' ? nextCharacter(text, at) : at + 1;
        } else if (afterPercent != Text::npos) {
            next = afterPercent;
            at = retryFrom = nextCharacter(text, retryFrom);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('%', next) == Text::npos;
}

Chunk like(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<std::uint8_t> result = output.values<std::uint8_t>(inputs[0].size);
    std::ranges::transform(inputs[0].values<Text>(), inputs[1].values<Text>(), result.begin(), matches);
    return {DataType::Bool, result.size(), result.data(), mergedNulls(inputs, output).data()};
}

Chunk concatenate(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<Text> results = output.values<Text>(inputs[0].size);
    std::string both;
    for (std::size_t row = 0; row < results.size(); ++row) {
        results[row] = output.keep(both.assign(inputs[0].values<Text>()[row]).append(inputs[1].values<Text>()[row]));
    }
    return Chunk::of(results, mergedNulls(inputs, output).data());
}

Chunk leftPart(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<Text> results = output.values<Text>(inputs[0].size);
    std::ranges::transform(inputs[0].values<Text>(), inputs[1].values<std::int64_t>(), results.begin(),
                           [](Text text, std::int64_t characters) {
                               std::size_t end = 0;
                               for (; characters > 0 && end < text.size(); --characters) {
                                   end = nextCharacter(text, end);
                               }
                               return text.substr(0, end);
                           });
    return Chunk::of(results, mergedNulls(inputs, output).data());
}

/// `operation(text, output)` gives a row's result.
template <class Operation>
Function ofText(const std::string& name, std::string help, Operation operation) {
    using Result = std::invoke_result_t<Operation, Text, ChunkBuffer&>;
    const Kernel kernel = [operation](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<Result> result = output.values<Result>(inputs[0].size);
        std::ranges::transform(inputs[0].values<Text>(), result.begin(),
                               [&](Text text) { return operation(text, output); });
        return Chunk::of(result, inputs[0].nulls);
    };
    return {name, 1, 1, name + "(text)", std::move(help), [=](const Arguments& a) {
                return kernelStep(name, dataTypeOf<Result>(), {requireText(a[0])}, kernel);
            }};
}

StepPtr element(const Arguments& arguments) {
    const StepPtr& array = arguments[0];
    if (array->shape.empty()) {
        fail("only an array column has elements");
    }
    const auto* index = arguments[1]->constant ? std::get_if<std::int64_t>(&*arguments[1]->constant) : nullptr;
    if (index == nullptr || *index < 0 || *index >= array->shape[0]) {
        fail("the index must be a whole number from 0 to {}", array->shape[0] - 1);
    }
    Step step{.key = array->key.with("element").with(*index),
              .type = array->type,
              .shape = {array->shape.begin() + 1, array->shape.end()},
              .timeUnit = array->timeUnit,
              .inputs = {array}};
    step.kernel = [first = *index, stride = array->shape[0], width = step.valuesPerRow()](std::span<const Chunk> inputs,
                                                                                          ChunkBuffer& output) {
        std::array<std::uint32_t, maxChunkRows> places;
        const std::size_t rows = width == 0 ? 0 : inputs[0].size / width / stride;
        for (std::size_t row = 0; row < rows; ++row) {
            places[row] = static_cast<std::uint32_t>(row * stride + first);
        }
        return output.gather(inputs[0], std::span(places).first(rows), width);
    };
    return std::make_shared<Step>(std::move(step));
}

} // namespace

std::vector<Function> sequenceFunctions() {
    return {
        {"[]", 2, 2, "", "", element},
        {"like", 2, 2, "", "",
         [](const Arguments& a) {
             return kernelStep("like", DataType::Bool, {requireText(a[0]), requireText(a[1])}, like);
         }},
        ofText("length", "the number of characters",
               [](Text text, ChunkBuffer&) -> std::int64_t { return std::ranges::count_if(text, startsCharacter); }),
        ofText("lower", "with A to Z in lower case",
               [](Text text, ChunkBuffer& output) { return output.keep(lowered(text)); }),
        ofText("upper", "with a to z in upper case",
               [](Text text, ChunkBuffer& output) { return output.keep(uppered(text)); }),
        {"concat", 2, 2, "concat(a, b)", "one text after the other; a number is written out",
         [](const Arguments& a) {
             return kernelStep("concat", DataType::String, {callStep("text", {a[0]}), callStep("text", {a[1]})},
                               concatenate);
         }},
        {"left", 2, 2, "left(text, n)", "the first n characters",
         [](const Arguments& a) {
             return kernelStep("left", DataType::String, {requireText(a[0]), convert(a[1], DataType::Int64)}, leftPart);
         }},
        ofText("trim", "without blanks at either end", [](Text text, ChunkBuffer&) { return trimmed(text); }),
    };
}

} // namespace milliard
