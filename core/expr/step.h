#pragma once

#include "core/base/digest.h"
#include "core/table/value.h"

#include <functional>
#include <optional>

namespace milliard {

/// No chunk that is evaluated has more rows.
inline constexpr std::size_t maxChunkRows = 8192;

struct Step;
using StepPtr = std::shared_ptr<const Step>;

/// Computes one chunk from its inputs' chunks, which have the same number of rows. Runs on many threads at once.
using Kernel = std::function<Chunk(std::span<const Chunk> inputs, ChunkBuffer& output)>;

/// A typed node of a compiled expression: a stored column, a constant, a list or a kernel.
struct Step {
    /// Equal for steps that compute the same, which is how separate requests share their work.
    Digest key;
    DataType type = DataType::Float64;
    std::vector<std::int64_t> shape;
    TimeUnit timeUnit = TimeUnit::Second;

    std::optional<std::size_t> column;
    std::optional<Value> constant;
    std::vector<double> list;
    std::vector<StepPtr> inputs;
    Kernel kernel;

    std::size_t valuesPerRow() const;
    bool isScalar() const { return shape.empty() && list.empty(); }
    bool isNullConstant() const { return constant == Value(); }
};

/// `value` must suit `type`.
StepPtr constantStep(const Value& value, DataType type);
StepPtr constantStep(const Value& value);

/// `operation` must tell this kernel from every other on the same inputs. Constant inputs give a constant.
StepPtr kernelStep(std::string_view operation, DataType type, std::vector<StepPtr> inputs, Kernel kernel);

/// A constant step's value, `rows` times over.
Chunk repeatConstant(const Step& step, std::size_t rows, ChunkBuffer& output);

/// A chunk's null flags, or zeros if it has none. Not for floats.
const std::uint8_t* nullFlags(const Chunk& chunk);

/// Flags for the rows that are null in any input, none of which is a float.
std::span<std::uint8_t> mergedNulls(std::span<const Chunk> inputs, ChunkBuffer& output);

} // namespace milliard
