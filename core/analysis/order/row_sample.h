#pragma once

#include "core/analysis/resources.h"
#include "core/base/split_mix.h"

namespace milliard {

/// A number that looks random, and follows from the row and the seed alone.
inline std::uint64_t lotOf(std::uint64_t row, std::uint64_t seed = 0) {
    return split_mix::at(row, seed * 0xd1342543de82ef95);
}

struct RowSample {
    /// Rising.
    std::vector<std::uint64_t> rows;
    /// How many they were drawn from.
    std::int64_t total = 0;
};

/// `count` of the rows, or all if there are no more. Each is as likely as any other. Without a filter nothing is read,
/// and the rows of a table that is too large for memory come in short runs.
RowSample sampleRows(const ChosenRows& rows, std::size_t count, const Resources& resources, const Progress& progress);

} // namespace milliard
