#pragma once

#include "core/binning/grid.h"
#include "core/binning/locate.h"
#include "core/expr/step.h"
#include "core/table/schema.h"

namespace milliard {

/// One worker's cells for one statistic.
class Accumulator {
public:
    virtual ~Accumulator() = default;

    /// `inputs` are the chunks of the statistic's input steps.
    virtual void add(const Hits& hits, std::span<const Chunk> inputs) = 0;

    virtual std::optional<Footprint> footprint(std::span<const Chunk> /*inputs*/) const { return std::nullopt; }

    /// If adding hits to these is all that add() does.
    virtual std::optional<ByteCounts> plainCounts() { return std::nullopt; }

    /// Merges `parts`, which are of this one's kind, and changes none of them.
    virtual GridLayer total(std::span<const Accumulator* const> parts) const = 0;
};

struct CompiledStatistic {
    std::vector<StepPtr> inputs;
    std::function<std::unique_ptr<Accumulator>(std::size_t cells)> makeAccumulator;
    std::size_t bytesPerCell = 0;
    /// Counts and sums, which an estimate scales up to the whole table.
    bool growsWithRows = false;
};

/// Throws Error.
CompiledStatistic compileStatistic(const Statistic& statistic, const TableInfo& table);

} // namespace milliard
