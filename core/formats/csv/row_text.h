#pragma once

#include "core/formats/csv/dialect.h"
#include "core/table/chunk.h"
#include "core/table/schema.h"

namespace milliard::csv {

/// Turns a table's rows into lines. In ECSV an array is one cell of JSON; elsewhere each element is a column.
class RowText {
public:
    RowText(const TableInfo& table, Dialect dialect);

    /// As the file holds them, with names such as pos[0].
    const std::vector<ColumnInfo>& columns() const { return m_columns; }

    std::string names() const;
    void appendRow(std::string& text, std::span<const Chunk> chunks, std::size_t row) const;

    /// For aligned text: makes each of `widths` at least that of the row's cell.
    void measure(std::span<const Chunk> chunks, std::size_t row, std::vector<std::size_t>& widths) const;
    void alignTo(std::vector<std::size_t> widths);

private:
    /// Appends a value that is not marked as null.
    using Appender = void (*)(std::string& text, const Chunk& chunk, std::size_t index, const ColumnInfo& column,
                              const Dialect& dialect);

    struct Field {
        std::size_t column;
        std::size_t element;
        std::size_t valuesPerRow;
        Appender append;
    };

    void appendName(std::string& text, std::size_t place) const;
    void appendCell(std::string& text, std::span<const Chunk> chunks, std::size_t row, std::size_t place) const;
    /// Ends the cell that began at `start`.
    void endCell(std::string& text, std::size_t start, std::size_t place) const;

    Dialect m_dialect;
    std::vector<ColumnInfo> m_columns;
    std::vector<Field> m_fields;
    std::vector<std::size_t> m_widths;
};

} // namespace milliard::csv
