#pragma once

#include "core/demo/demo.h"
#include "core/demo/dust.h"
#include "core/demo/population.h"
#include "core/demo/weighted_choice.h"

namespace milliard::demo {

/// All the populations, and which star each row holds. The seed draws other stars from the same galaxy.
class Galaxy {
public:
    Galaxy(const DemoOptions& options, const Executor& executor);
    Galaxy(const Galaxy&) = delete;
    Galaxy& operator=(const Galaxy&) = delete;

    /// Fills in `stars`, which begin at row `first`, up to the stage `last`. For any thread.
    void generate(std::int64_t first, std::span<Star> stars, Stage last) const;

private:
    /// The rows up to `end` that the runs before it have left.
    struct Run {
        std::int64_t end;
        CellChoice cell;
        WeightedChoice population;
    };

    void generateWithin(const Run& run, std::int64_t first, std::span<Star> stars, Stage last) const;
    void planShuffled(std::int64_t rows);
    void planCellByCell(std::int64_t rows, const Executor& executor);

    std::uint64_t m_seed;
    Dust m_dust;
    std::vector<Population> m_populations;
    std::vector<Run> m_runs;
};

} // namespace milliard::demo
