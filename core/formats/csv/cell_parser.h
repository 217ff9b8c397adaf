#pragma once

#include "core/formats/csv/scanner.h"
#include "core/table/chunk.h"
#include "core/table/schema.h"

namespace milliard::csv {

/// Turns one column's cells of one block into a Chunk. The census has shown that they fit the column's type, so
/// whatever does not parse is a spelling of null.
class CellParser {
public:
    CellParser(const ColumnInfo& column, std::size_t rows, char decimalMark);

    void parse(std::size_t row, const Cell& cell) { m_parse(*this, row, cell); }

    /// Once every row is parsed.
    Chunk chunk() const { return {m_type, m_rows, m_values, isFloat(m_type) ? nullptr : m_nulls}; }

private:
    template <class T>
    static void parseValue(CellParser& parser, std::size_t row, const Cell& cell);
    static void parseBool(CellParser& parser, std::size_t row, const Cell& cell);
    static void parseTime(CellParser& parser, std::size_t row, const Cell& cell);

    DataType m_type;
    TimeUnit m_timeUnit;
    char m_decimalMark;
    std::size_t m_rows;
    ChunkBuffer m_buffer;
    void* m_values = nullptr;
    std::uint8_t* m_nulls;
    std::string m_scratch;
    void (*m_parse)(CellParser&, std::size_t, const Cell&) = nullptr;
};

} // namespace milliard::csv
