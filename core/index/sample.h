#pragma once

#include "core/base/split_mix.h"
#include "core/table/table.h"

namespace milliard {

/// One row from each of many equal stretches of a table, at a random place in it. Every row is as likely as any other,
/// whatever the table's order, and every column and every run gets the same ones.
class SamplePlan {
public:
    SamplePlan(std::int64_t tableRows, std::int64_t wanted)
        : m_tableRows(tableRows), m_stride(std::max<std::int64_t>(1, tableRows / wanted)) {}

    std::int64_t size() const { return countBefore(m_tableRows); }

    std::int64_t rowAt(std::int64_t index) const {
        const std::uint64_t bits = split_mix::at(static_cast<std::uint64_t>(index));
        return index * m_stride + static_cast<std::int64_t>(bits % m_stride);
    }

    /// How many of its rows lie before `row`.
    std::int64_t countBefore(std::int64_t row) const { return row / m_stride + (rowAt(row / m_stride) < row ? 1 : 0); }

private:
    std::int64_t m_tableRows;
    std::int64_t m_stride;
};

/// Picks one column's sample out of a pass over the table.
class SampleCollector {
public:
    SampleCollector(const ColumnInfo& column, SamplePlan plan);

    /// For any thread. `values` are those of `rows`, which are consecutive.
    void add(RowRange rows, const Chunk& values);

    /// Of a column that is not text, for the cache. Restoring fails for bytes that do not suit it.
    std::string serialised() const { return m_values + m_nulls; }
    bool restore(std::string_view bytes);

    std::shared_ptr<const Column> column() const;
    std::size_t bytes() const;

private:
    DataType m_type;
    std::size_t m_valuesPerRow;
    SamplePlan m_plan;
    std::string m_values;
    std::vector<std::string> m_texts;
    std::string m_nulls;
};

} // namespace milliard
