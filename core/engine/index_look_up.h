#pragma once

#include "core/engine/snapshot.h"
#include "core/expr/expression.h"
#include "core/select/row_set.h"

namespace milliard {

struct Workshop;

/// Rows from a sorted index or a sky index, among which are all that meet a condition.
struct IndexLookUp {
    std::int64_t expectedRows = 0;
    std::function<std::vector<std::uint64_t>()> list;

    /// The narrowest that the indexes at hand give for a range, a list of values or a cone among the condition's terms.
    static std::optional<IndexLookUp> plan(Workshop& shop, const TableRef& table, const Expression& condition);

    std::shared_ptr<RowSet> rows(std::int64_t tableRows, ScanShape shape) const;
};

} // namespace milliard
