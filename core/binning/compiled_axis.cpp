#include "core/binning/compiled_axis.h"

#include "core/binning/locate.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"

#include <cmath>
#include <unordered_map>

namespace milliard {
namespace {

template <class Edge>
CompiledAxis withEdges(StepPtr coordinate, std::int64_t count, const Edge& edge,
                       Ruler::LastEdge lastEdge = Ruler::LastEdge::Excluded) {
    std::vector<double> edges(count + 1);
    for (std::int64_t index = 0; index <= count; ++index) {
        edges[index] = edge(index);
    }
    return {std::move(coordinate), std::make_shared<Ruler>(std::move(edges), lastEdge)};
}

/// For a step that gives bin numbers.
CompiledAxis numbered(StepPtr numbers, std::int64_t count) {
    return withEdges(std::move(numbers), count, CategoryBins::edge);
}

CompiledAxis byCategory(const StepPtr& text, const CategoryBins& bins) {
    const auto names = std::make_shared<const std::vector<std::string>>(bins.names);
    std::unordered_map<std::string_view, double> numbers;
    Digest key;
    for (std::size_t index = 0; index < names->size(); ++index) {
        numbers.emplace((*names)[index], index);
        key = key.with(std::string_view((*names)[index]));
    }
    const auto kernel = [names, numbers](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> result = output.values<double>(inputs[0].size);
        const std::uint8_t* nulls = nullFlags(inputs[0]);
        for (std::size_t row = 0; row < result.size(); ++row) {
            const auto found = numbers.find(inputs[0].values<std::string_view>()[row]);
            result[row] = nulls[row] != 0 ? nullNumber : found == numbers.end() ? -HUGE_VAL : found->second;
        }
        return Chunk::of(result);
    };
    return numbered(kernelStep("category " + key.hex(), DataType::Float64, {requireText(text)}, kernel),
                    std::ssize(*names));
}

CompiledAxis byInteger(const StepPtr& values, const IntegerBins& bins) {
    if (!isExact(values->type) || bins.width < 1) {
        fail("bins of whole numbers need an integer axis and a width of 1 or more");
    }
    if (std::max(std::abs(bins.edge(0)), std::abs(bins.edge(bins.count))) < 0x1p40) {
        return withEdges(toFloat64(values), bins.count, [&](std::int64_t index) { return bins.edge(index); });
    }
    const auto kernel = [bins](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> result = output.values<double>(inputs[0].size);
        const std::uint8_t* nulls = nullFlags(inputs[0]);
        for (std::size_t row = 0; row < result.size(); ++row) {
            const __int128 value = inputs[0].type == DataType::Int64 ? __int128{inputs[0].values<std::int64_t>()[row]}
                                                                     : __int128{inputs[0].values<std::uint64_t>()[row]};
            const __int128 number = value < bins.first ? -1 : (value - bins.first) / bins.width;
            result[row] = nulls[row] != 0 ? nullNumber : static_cast<double>(number);
        }
        return Chunk::of(result);
    };
    const std::string name = fmt::format("integer bins {} {}", bins.first, bins.width);
    return numbered(kernelStep(name, DataType::Float64, {widened(values)}, kernel), bins.count);
}

/// The greatest double that rounds to each float.
Chunk roundingCeilings(std::span<const Chunk> inputs, ChunkBuffer& output) {
    const std::span<double> result = output.values<double>(inputs[0].size);
    std::ranges::transform(inputs[0].values<float>(), result.begin(), [](float value) {
        const double midway = (double{value} + std::nextafter(value, HUGE_VALF)) / 2;
        return static_cast<float>(midway) == value ? midway : std::nextafter(midway, -HUGE_VAL);
    });
    return Chunk::of(result);
}

/// Edges round to float32, as the literals of the range that selects a bar do.
CompiledAxis byRoundedEdges(const StepPtr& singles, const RoundBins& bins) {
    const double magnitude = std::max({std::abs(bins.edge(0)), std::abs(bins.edge(bins.count)), 1e-38});
    if (bins.edge(1) - bins.edge(0) > magnitude * 0x1p-21 && magnitude < 1e38) {
        return withEdges(singles, bins.count, [&](std::int64_t index) { return static_cast<float>(bins.edge(index)); });
    }
    // Rounded edges would be too uneven for a Ruler, so the values move to meet the exact ones.
    return withEdges(kernelStep("rounding ceiling", DataType::Float64, {singles}, roundingCeilings), bins.count,
                     [&](std::int64_t index) { return bins.edge(index); });
}

} // namespace

CompiledAxis compileAxis(const Axis& axis, const TableInfo& table) {
    if (const auto* categories = std::get_if<CategoryBins>(&axis.bins)) {
        return byCategory(compile(axis.expression, table), *categories);
    }
    const StepPtr values = compileNumber(axis.expression, table);
    if (const auto* integers = std::get_if<IntegerBins>(&axis.bins)) {
        return byInteger(values, *integers);
    }
    if (const auto* round = std::get_if<RoundBins>(&axis.bins); round != nullptr && values->type == DataType::Float32) {
        return byRoundedEdges(values, *round);
    }
    const auto edge = [&](std::int64_t index) { return edgeOf(axis.bins, index); };
    return withEdges(toFloat(values), binCount(axis.bins), edge,
                     std::holds_alternative<EvenBins>(axis.bins) ? Ruler::LastEdge::Included
                                                                 : Ruler::LastEdge::Excluded);
}

StepPtr binNumbers(const CompiledAxis& axis) {
    const std::span<const double> edges = axis.ruler->edges;
    const Digest key = Digest().with({reinterpret_cast<const char*>(edges.data()), edges.size_bytes()});
    return kernelStep("bins " + key.hex(), DataType::Float64, {axis.coordinate},
                      [ruler = axis.ruler](std::span<const Chunk> inputs, ChunkBuffer& output) {
                          const std::span<double> result = output.values<double>(inputs[0].size);
                          numberBins({ruler.get(), inputs[0]}, result.data());
                          return Chunk::of(result);
                      });
}

CompiledAxis foldAxes(const CompiledAxis& slow, const CompiledAxis& fast) {
    const StepPtr firstCell = callStep("*", {binNumbers(slow), constantStep(static_cast<double>(fast.ruler->count))});
    return numbered(callStep("+", {firstCell, binNumbers(fast)}), std::int64_t{slow.ruler->count} * fast.ruler->count);
}

} // namespace milliard
