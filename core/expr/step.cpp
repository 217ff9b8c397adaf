#include "core/expr/step.h"

#include "core/base/overloaded.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace milliard {

std::size_t Step::valuesPerRow() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<std::size_t>());
}

StepPtr constantStep(const Value& value, DataType type) {
    const Digest key = Digest().with("constant").with(type).with(value.index()).with(toText(value));
    return std::make_shared<Step>(Step{.key = key, .type = type, .constant = value});
}

StepPtr constantStep(const Value& value) {
    return constantStep(
        value, std::visit(Overloaded{[](Null) { return DataType::Float64; }, [](bool) { return DataType::Bool; },
                                     [](const std::string&) { return DataType::String; },
                                     []<class T>(T) { return dataTypeOf<T>(); }},
                          value));
}

StepPtr kernelStep(std::string_view operation, DataType type, std::vector<StepPtr> inputs, Kernel kernel) {
    if (std::ranges::all_of(inputs, [](const StepPtr& input) { return input->constant.has_value(); })) {
        std::vector<ChunkBuffer> buffers(inputs.size() + 1);
        std::vector<Chunk> values(inputs.size());
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            values[index] = repeatConstant(*inputs[index], 1, buffers[index]);
        }
        Chunk result = kernel(values, buffers.back());
        result.type = type;
        return constantStep(valueAt(result, 0), type);
    }
    Digest key = Digest().with(operation).with(type);
    for (const StepPtr& input : inputs) {
        key = key.with(input->key);
    }
    return std::make_shared<Step>(
        Step{.key = key, .type = type, .inputs = std::move(inputs), .kernel = std::move(kernel)});
}

Chunk repeatConstant(const Step& step, std::size_t rows, ChunkBuffer& output) {
    Chunk result{step.type, rows};
    visitType(step.type, [&]<class T>(T) {
        const std::span<T> values = output.values<T>(rows);
        const auto held = [&]<class Held>(const Held& value) -> T {
            if constexpr (std::is_same_v<T, std::string_view> && std::is_same_v<Held, std::string>) {
                return output.keep(value);
            } else if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<Held>) {
                return static_cast<T>(value);
            } else if constexpr (std::is_floating_point_v<T>) {
                return std::numeric_limits<T>::quiet_NaN();
            } else {
                return T{};
            }
        };
        std::ranges::fill(values, std::visit(held, *step.constant));
        result.data = values.data();
    });
    if (step.isNullConstant() && !isFloat(step.type)) {
        const std::span<std::uint8_t> nulls = output.nulls(rows);
        std::ranges::fill(nulls, 1);
        result.nulls = nulls.data();
    }
    return result;
}

const std::uint8_t* nullFlags(const Chunk& chunk) {
    static constexpr std::array<std::uint8_t, maxChunkRows> none{};
    return chunk.nulls != nullptr ? chunk.nulls : none.data();
}

std::span<std::uint8_t> mergedNulls(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<std::uint8_t> merged = output.nulls(inputs[0].size);
    std::ranges::fill(merged, 0);
    for (const Chunk& input : inputs) {
        if (input.nulls != nullptr) {
            std::transform(merged.begin(), merged.end(), input.nulls, merged.begin(), std::bit_or<std::uint8_t>());
        }
    }
    return merged;
}

} // namespace milliard
