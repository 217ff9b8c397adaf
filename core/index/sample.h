#pragma once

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
        // The finaliser of SplitMix64.
        auto bits = static_cast<std::uint64_t>(index + 1) * 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return index * m_stride + static_cast<std::int64_t>((bits ^ bits >> 31) % m_stride);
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
