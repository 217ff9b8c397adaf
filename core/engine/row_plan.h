#pragma once

#include "core/engine/index_look_up.h"
#include "core/engine/reply.h"
#include "core/index/row_search.h"
#include "core/select/row_filter.h"

namespace milliard {

struct Workshop;

/// The cheapest way to the rows that a query needs: those found before, an index's, or the blocks that may hold any.
class RowPlan {
public:
    /// Rows for which `window` is not true may be left out, or not. It reads only the few that a search of a sorted
    /// index compares. Throws Error.
    RowPlan(Workshop& shop, const TableRef& table, const std::optional<Expression>& where,
            const std::optional<Expression>& window = {});

    /// About how many will be read.
    std::int64_t expectedRows() const { return m_expectedRows; }
    bool isShort() const;

    /// Looks the rows up. Throws DamagedIndex and Cancelled.
    RowFilter filter(const Progress& progress) const;

    /// The rows of a condition as far as they are known, or null.
    static std::shared_ptr<RowSet> knownMembers(Workshop& shop, const Table& table, const StepPtr& condition);
    /// The same, or a new set that the cache takes to weigh `bytes`. Null without a condition.
    static std::shared_ptr<RowSet> membersOf(Workshop& shop, const Table& table, const StepPtr& condition,
                                             std::int64_t bytes);
    /// A reply that also tells the cache, however the scan ends, what the filter's members have come to weigh.
    static Reply reweighing(Workshop& shop, const Table& table, const RowFilter& filter, const Reply& reply);

private:
    void considerBlocks(const Expression& wanted);
    void considerIndexes(const Expression& wanted, bool isWindowed);

    Workshop& m_shop;
    std::shared_ptr<const Table> m_table;
    std::optional<Expression> m_where;
    RowFilter m_filter;
    std::optional<RowSearch> m_search;
    std::optional<IndexLookUp> m_lookUp;
    Digest m_searchKey;
    std::int64_t m_expectedRows;
};

} // namespace milliard
