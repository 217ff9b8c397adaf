#pragma once

#include "core/formats/csv/plan.h"
#include "core/formats/csv/row_stream.h"

namespace milliard::csv {

/// The part of a RowStream that knows its columns, and parses whole lines.
class StreamParser {
public:
    explicit StreamParser(const Plan& plan);

    const TableInfo& info() const { return m_info; }
    const std::vector<std::string>& warnings() const { return m_warnings; }
    const RowStream::Malformed& malformed() const { return m_malformed; }
    void readOnly(std::span<const std::size_t> columns);
    void expectNumbers(std::size_t column);
    void expectText(std::size_t column);

    /// Fills rows() from the start of `lines`, and returns how many bytes that took.
    std::size_t parse(Text lines, bool areLast);
    const Table& rows() const { return m_rows; }

private:
    struct StreamColumn {
        ColumnPlan plan;
        /// What it would be if the words among its first cells were left out.
        CellKind numbers;
        bool isRead = true;
        /// Of `plan`.
        std::optional<CellParser> parser;
        Chunk values;
        ChunkBuffer keptValues;
    };

    /// Returns where it stopped.
    Place cutRows(Scanner& scanner, Text lines, bool areLast);
    void parseColumn(StreamColumn& column, const CellRun& cells, Text lines);
    /// Returns whether the cells must be parsed again.
    bool widen(StreamColumn& column, const CellRun& cells);
    void retype(StreamColumn& column, ColumnPlan plan);
    void noteMalformed(std::int64_t line, std::string message);

    Dialect m_dialect;
    std::vector<StreamColumn> m_columns;
    TableInfo m_info;
    std::vector<std::string> m_warnings;
    RowStream::Malformed m_malformed;
    std::int64_t m_firstMalformedLine = INT64_MAX;
    std::int64_t m_line;

    // Of the rows in hand.
    std::vector<std::int64_t> m_lines;
    std::vector<bool> m_isLeftOut;
    Table m_rows;
};

} // namespace milliard::csv
