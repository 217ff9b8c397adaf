#pragma once

#include "core/analysis/order/entry_sorter.h"

#include <optional>

namespace milliard {

/// Keeps all values of all cells, within the memory budget, for their exact quantiles.
class CellRanks {
public:
    /// Nothing stands for the MAD.
    using Share = std::optional<double>;

    static std::unique_ptr<CellRanks> of(std::size_t cells, const Resources& resources);
    virtual ~CellRanks() = default;

    /// Each entry's major is a cell, and its minor the word of a value.
    virtual void add(std::span<const Entry> entries, std::size_t worker) = 0;
    /// For each share, a value for each cell.
    virtual std::vector<std::vector<double>> finish(std::span<const Share> shares, const Progress& progress) = 0;
};

} // namespace milliard
