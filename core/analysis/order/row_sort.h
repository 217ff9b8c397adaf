#pragma once

#include "core/analysis/resources.h"
#include "core/expr/expression.h"

namespace milliard {

struct SortKey {
    Expression expression;
    bool isDescending = false;

    bool operator==(const SortKey&) const = default;
};

/// Set in a sorted row's number if its keys differ from those of the row before.
inline constexpr std::uint64_t startsGroup = std::uint64_t{1} << 62;

enum class GroupMarks : bool { None, Set };

/// The rows' numbers in the order of the keys. Nulls come last, and rows that tie keep their order. With a `limit`,
/// only the rows that can be among the first so many are sorted.
LargeArray<std::uint64_t> sortRows(const ChosenRows& rows, const std::vector<SortKey>& keys, const Resources& resources,
                                   const Progress& progress, std::int64_t limit = INT64_MAX,
                                   GroupMarks marks = GroupMarks::None);

/// The same for a list of rows.
LargeArray<std::uint64_t> sortListedRows(const Table& table, std::span<const std::uint64_t> rows,
                                         const std::vector<SortKey>& keys, const Resources& resources,
                                         const Progress& progress);

} // namespace milliard
