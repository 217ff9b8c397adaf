#pragma once

#include "core/analysis/resources.h"
#include "core/table/value.h"

namespace milliard {

/// A table's rows in the rising order of one expression, with nulls last and ties in the table's order. It holds only
/// their numbers, and reads the few values that a search compares.
class SortedIndex {
public:
    SortedIndex(LargeArray<std::uint64_t> rows, std::shared_ptr<const Table> table, StepPtr key)
        : m_rows(std::move(rows)), m_table(std::move(table)), m_key(std::move(key)) {}

    /// For a later state of the table, which differs only in these rows. It shares this one's list, which must be
    /// whole.
    SortedIndex following(std::shared_ptr<const Table> edited, StepPtr key,
                          const std::vector<std::int64_t>& rows) const;

    std::int64_t size() const {
        return static_cast<std::int64_t>(m_rows.size() - m_removed.size() + m_inserted.size());
    }
    std::int64_t rowAt(std::int64_t place) const;
    /// Where the row is, or would be.
    std::int64_t placeOf(std::int64_t row) const;

    /// The first place whose row meets `condition` or has a null key. Once met, it must hold for all later rows.
    std::int64_t firstWhere(const Step& condition) const;
    std::int64_t firstNull() const;

    std::size_t bytesInMemory() const { return m_rows.bytesInMemory() + 24 * m_inserted.size() + 256; }

private:
    using Rank = std::tuple<bool, Value, std::int64_t>;

    Rank rankOf(std::int64_t row, Frame& frame) const;
    template <class IsAtOrPast>
    std::int64_t bisect(const IsAtOrPast& isAtOrPast) const;

    LargeArray<std::uint64_t> m_rows;
    std::shared_ptr<const Table> m_table;
    StepPtr m_key;
    /// For each place that is left out of m_rows, how many that stay lie before it.
    std::vector<std::int64_t> m_removed;
    /// The final place of each edited row, and the row.
    std::vector<std::pair<std::int64_t, std::int64_t>> m_inserted;
};

} // namespace milliard
