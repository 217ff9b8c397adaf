#pragma once

#include "core/formats/csv/column_plan.h"
#include "core/formats/csv/scanner.h"
#include "core/table/column_builder.h"

namespace milliard::csv {

/// One column's cells of some rows.
struct CellRun {
    const Cell* first = nullptr;
    std::size_t stride = 1;
    /// Of each row.
    std::span<const std::int64_t> lines;
    /// The start of the text that the cells point into.
    const char* text = nullptr;

    std::size_t size() const { return lines.size(); }
    const Cell& operator[](std::size_t row) const { return first[row * stride]; }
};

/// Turns one column's cells into a Chunk of the planned type, and notes all that speaks for another.
class CellParser {
public:
    /// Both must outlive it.
    CellParser(const ColumnPlan& plan, const Dialect& dialect);

    void parse(const CellRun& cells);
    void clear();

    /// Cells that do not fit are null.
    Chunk chunk();
    const Census& census() const { return m_census; }

private:
    template <class T>
    T* makeRoom(std::size_t rows);
    template <class T, class Quick, class Thorough>
    void parseEach(CellRun cells, Quick quick, Thorough thorough);
    /// Returns whether it is not null.
    template <class T, class Thorough>
    bool parseOdd(Example cell, T& value, Thorough thorough);
    template <class T>
    void parseNumbers(const CellRun& cells);
    void parseBools(const CellRun& cells);
    void parseTimes(const CellRun& cells);
    void parseText(const CellRun& cells);
    void parseArrays(const CellRun& cells);
    /// Returns whether the cell has a value.
    bool note(Example cell);

    const ColumnPlan& m_plan;
    const Dialect& m_dialect;
    Census m_census;
    std::size_t m_rows = 0;
    /// Of any type. Both only grow.
    std::vector<std::uint64_t> m_values;
    std::vector<std::uint8_t> m_nulls;
    ChunkBuffer m_unquoted;
    std::optional<ColumnBuilder> m_arrays;
};

} // namespace milliard::csv
