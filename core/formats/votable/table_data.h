#pragma once

#include "core/formats/import.h"
#include "core/formats/votable/field.h"

namespace milliard::votable {

/// Takes the rows of one TABLE, in any serialisation, to a cache entry.
class TableData {
public:
    TableData(std::vector<Field> fields, CacheWriter& entry);

    /// TABLEDATA.
    void addCell(std::string_view text);
    void endRow();

    /// BINARY, and BINARY2 with its flags for nulls.
    void addBase64(std::string_view text, bool hasNullFlags);
    void endStream(bool hasNullFlags);

    bool hasRows() const { return m_rows.rows() > 0; }
    /// `table` comes without rows and columns. It gets a warning if it has fewer rows than were declared.
    void finish(TableInfo table, std::int64_t declaredRows);

private:
    /// A timestamp is gathered both as text and as a time, since it is a time only if all its cells are.
    struct TimeColumn {
        std::size_t field;
        bool fits = true;
    };

    std::vector<ColumnInfo> gatheredColumns();
    void decodePending(bool hasNullFlags);
    /// Of the row at the start of `bytes`, if it is all there. Notes where its cells are.
    std::optional<std::size_t> cutRow(std::string_view bytes, bool hasNullFlags);
    void completeRow();

    std::vector<Field> m_fields;
    CacheWriter& m_entry;
    std::vector<TimeColumn> m_times;
    std::vector<ColumnInfo> m_columns;
    RowImport m_rows;
    std::size_t m_cellsInRow = 0;
    std::string m_base64;
    std::string m_bytes;
    std::vector<std::string_view> m_cells;
};

} // namespace milliard::votable
