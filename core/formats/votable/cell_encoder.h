#pragma once

#include "core/formats/survey.h"

class QXmlStreamWriter;

namespace milliard::votable {

/// Chooses how one FIELD is stored in BINARY2, and stores it.
class CellEncoder {
public:
    /// One for each column, but one for each element of an array that has to be written as text.
    static std::vector<CellEncoder> forTable(const TableInfo& table, const Survey& survey);

    std::string datatype() const;
    /// Empty for a single number.
    std::string arraysize() const;
    void describe(QXmlStreamWriter& xml) const;
    /// Returns whether the cell is null.
    bool append(std::string& bytes, std::span<const Chunk> chunks, std::size_t row) const;
    /// As a TD of TABLEDATA.
    void appendElement(std::string& xml, std::span<const Chunk> chunks, std::size_t row) const;

private:
    CellEncoder(const ColumnInfo& column, const ColumnSurvey& survey, std::size_t place, std::size_t element);

    Chunk cellOf(std::span<const Chunk> chunks, std::size_t row) const;
    std::string textOf(const Chunk& cell) const;
    void appendText(std::string& bytes, const Chunk& cell) const;
    void appendNumbers(std::string& bytes, const Chunk& cell) const;

    ColumnInfo m_info;
    std::size_t m_place;
    std::size_t m_element;
    std::size_t m_valuesPerRow;
    /// VOTable has no signed bytes and no unsigned integers but bytes, so those are stored wider.
    DataType m_stored;
    bool m_isAscii;
    /// BINARY2 flags only whole cells.
    std::optional<std::int64_t> m_nullMarker;
};

} // namespace milliard::votable
