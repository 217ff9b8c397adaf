#pragma once

#include "core/aggregate/folds.h"
#include "core/binning/grid.h"
#include "core/table/chunk.h"
#include "core/table/schema.h"

#include <optional>

namespace milliard::aggregate {

/// The words that a group keeps for some statistics. Those of one argument share what they can.
class Measures {
public:
    /// Throws Error for a statistic that cannot be put together from parts.
    Measures(const std::vector<Statistic>& statistics, const TableInfo& table, std::size_t countColumn);

    const std::vector<Expression>& arguments() const { return m_expressions; }
    const std::vector<Fold>& folds() const { return m_folds; }
    const std::vector<ColumnInfo>& columns() const { return m_columns; }

    /// Fills in the next records as groups of one row. `values` has a chunk for each argument.
    void encode(std::span<const Chunk> values, std::size_t first, std::size_t count, Records& to) const;

    /// Counts and sums are multiplied by `scale`. Throws Error for a sum of integers beyond 64 bits.
    Chunk decode(std::size_t statistic, const RecordSpan& records, double scale, ChunkBuffer& buffer) const;

    /// Fills in the next records from those of the same statistics on columns of other types. Returns false if a value
    /// would change.
    bool convert(const Measures& earlier, const RecordSpan& records, Records& to) const;

private:
    /// The columns of its measures.
    struct Argument {
        DataType type;
        std::size_t values;
        std::optional<std::size_t> sum;
        std::optional<std::size_t> least;
        std::optional<std::size_t> most;

        long double sumIn(const RecordSpan& records, std::size_t group) const;
        Value extremeIn(const RecordSpan& records, std::size_t group, bool isLeast) const;
    };

    std::size_t addColumn(Fold fold);
    Value valueOf(std::size_t statistic, const Argument& argument, const RecordSpan& records, std::size_t group,
                  double scale) const;

    std::vector<Statistic> m_statistics;
    std::vector<ColumnInfo> m_columns;
    std::vector<Expression> m_expressions;
    std::vector<Argument> m_arguments;
    std::vector<Fold> m_folds;
    std::size_t m_countColumn;
    std::size_t m_nextColumn;
};

/// A number in the type that holds `type`'s values in a Value; nothing if that would change it.
std::optional<Value> exactlyAs(DataType type, const Value& number);

} // namespace milliard::aggregate
