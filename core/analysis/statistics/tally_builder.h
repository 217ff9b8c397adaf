#pragma once

#include "core/analysis/statistics/tallies.h"
#include "core/analysis/statistics/tally_bins.h"
#include "core/expr/frame.h"

namespace milliard {

/// Whether they are of the shape that the request asks for, and no count is negative or beyond the rows.
bool areSound(const Tallies& tallies, const TalliesRequest& request);
std::size_t bytesOf(const Tallies& tallies);

class TallyBuilder {
public:
    TallyBuilder(const TalliesRequest& request, const TableInfo& table, std::size_t workers);

    void add(Frame& frame, std::size_t worker);
    Tallies result(double scale) const;

private:
    struct Part {
        std::int64_t rows = 0;
        std::int64_t rowsWhereTrue = 0;
        /// Empty until the first rows come.
        std::vector<TallyCells> cells;
        Tallier tallier;
        ChunkBuffer converted;
    };

    std::vector<StepPtr> m_inputs;
    std::vector<TallyBins> m_bins;
    StepPtr m_condition;
    std::vector<Part> m_parts;
};

} // namespace milliard
