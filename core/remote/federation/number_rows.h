#pragma once

#include "core/engine/engine.h"
#include "core/formats/row_source.h"
#include "core/scan/executor.h"

namespace milliard::remote {

/// Columns of numbers in memory, all of one length.
class NumberRows : public RowSource {
public:
    using Numbers = std::variant<std::vector<std::int32_t>, std::vector<double>>;

    /// The column's type is that of the numbers.
    void add(ColumnInfo column, Numbers numbers);

    const TableInfo& info() const override { return m_info; }
    void read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const override;

private:
    Chunk chunkOf(std::size_t column) const;

    TableInfo m_info{.name = "candidates"};
    std::vector<Numbers> m_columns;
};

/// A table that has no lasting source. Blocks; throws Error and Cancelled.
TableRef openRows(Engine& engine, const Executor& executor, const RowSource& rows, const Progress& progress);

} // namespace milliard::remote
