#include "core/formats/votable/cell_encoder.h"

#include "core/table/byte_order.h"
#include "core/table/exact_text.h"

#include <QXmlStreamWriter>

#include <fmt/format.h>

namespace milliard::votable {
namespace {

bool becomesText(const ColumnInfo& column, const ColumnSurvey& survey) {
    return column.type == DataType::String || column.type == DataType::Time || !survey.fitsInt64;
}

DataType widened(DataType type) {
    return byteSize(type) == 1 ? DataType::Int16 : byteSize(type) == 2 ? DataType::Int32 : DataType::Int64;
}

const char* datatypeOf(DataType stored) {
    switch (stored) {
    case DataType::Bool:
        return "boolean";
    case DataType::UInt8:
        return "unsignedByte";
    case DataType::Int16:
        return "short";
    case DataType::Int32:
        return "int";
    case DataType::Int64:
        return "long";
    case DataType::Float32:
        return "float";
    case DataType::Float64:
        return "double";
    default:
        return "char";
    }
}

template <class T>
void appendBigEndian(std::string& bytes, T value) {
    char stored[sizeof value];
    storeBigEndian(stored, value);
    bytes.append(stored, sizeof stored);
}

void appendInteger(std::string& bytes, std::int64_t value, std::size_t width) {
    char stored[sizeof value];
    storeBigEndian(stored, value);
    bytes.append(std::end(stored) - width, width);
}

void putAttribute(QXmlStreamWriter& xml, const char* name, const std::string& value) {
    if (!value.empty()) {
        xml.writeAttribute(name, QString::fromStdString(value));
    }
}

} // namespace

std::vector<CellEncoder> CellEncoder::forTable(const TableInfo& table, const Survey& survey) {
    std::vector<CellEncoder> encoders;
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
        const ColumnInfo& column = table.columns[place];
        const std::size_t fields = becomesText(column, survey.columns[place]) ? column.valuesPerRow() : 1;
        for (std::size_t element = 0; element < fields; ++element) {
            encoders.push_back({column, survey.columns[place], place, element});
        }
    }
    return encoders;
}

CellEncoder::CellEncoder(const ColumnInfo& column, const ColumnSurvey& survey, std::size_t place, std::size_t element)
    : m_info(becomesText(column, survey) ? column.element(element) : column), m_place(place), m_element(element),
      m_valuesPerRow(column.valuesPerRow()), m_stored(becomesText(column, survey) ? DataType::String : column.type),
      m_isAscii(survey.isAscii) {
    // Readers disagree on the count of a variable cell with several axes.
    m_info.isRagged = m_info.isRagged && m_info.shape.size() == 1;
    if (!isInteger(m_stored)) {
        return;
    }
    const bool needsMarker = m_info.isArray() && survey.hasNulls;
    const bool isForeign = m_stored == DataType::Int8 || m_stored > DataType::UInt8;
    if (isForeign || (needsMarker && !survey.unusedValue)) {
        if (m_stored == DataType::Int64) {
            fail("column '{}' has nulls, but no value was found for VOTable to mark them with; write HDF5",
                 column.name);
        }
        m_stored = widened(m_stored);
        m_nullMarker = std::numeric_limits<std::int64_t>::min() >> (64 - 8 * byteSize(m_stored));
    } else if (needsMarker) {
        const std::size_t unusedBits = m_stored == DataType::UInt8 ? 0 : 64 - 8 * byteSize(m_stored);
        m_nullMarker = static_cast<std::int64_t>(*survey.unusedValue << unusedBits) >> unusedBits;
    }
    m_nullMarker = needsMarker ? m_nullMarker : std::nullopt;
}

std::string CellEncoder::datatype() const {
    return m_isAscii ? datatypeOf(m_stored) : "unicodeChar";
}

std::string CellEncoder::arraysize() const {
    const bool varies = m_stored == DataType::String || m_info.isRagged;
    return varies ? "*" : fmt::format("{}", fmt::join(m_info.shape.rbegin(), m_info.shape.rend(), "x"));
}

void CellEncoder::describe(QXmlStreamWriter& xml) const {
    xml.writeStartElement("FIELD");
    putAttribute(xml, "name", m_info.name);
    putAttribute(xml, "datatype", datatype());
    putAttribute(xml, "arraysize", arraysize());
    if (m_info.type == DataType::Time) {
        putAttribute(xml, "xtype", "timestamp");
        putAttribute(xml, "width", std::to_string(timeText(0, m_info.timeUnit).size()));
    }
    putAttribute(xml, "unit", m_info.unit);
    putAttribute(xml, "ucd", m_info.ucd);
    if (!m_info.description.empty()) {
        xml.writeTextElement("DESCRIPTION", QString::fromStdString(m_info.description));
    }
    if (m_nullMarker) {
        xml.writeEmptyElement("VALUES");
        putAttribute(xml, "null", std::to_string(*m_nullMarker));
    }
    xml.writeEndElement();
}

Chunk CellEncoder::cellOf(std::span<const Chunk> chunks, std::size_t row) const {
    Chunk cell = chunks[m_place].part(row * m_valuesPerRow + m_element, m_info.isArray() ? m_valuesPerRow : 1);
    cell.size = m_info.isRagged ? cell.sizeWithoutPadding() : cell.size;
    return cell;
}

std::string CellEncoder::textOf(const Chunk& cell) const {
    return cell.isNull(0) ? "" : exactText(valueAt(cell, 0), m_info);
}

void CellEncoder::appendElement(std::string& xml, std::span<const Chunk> chunks, std::size_t row) const {
    const Chunk cell = cellOf(chunks, row);
    xml += "<TD>";
    if (m_stored == DataType::String) {
        QString text = QString::fromStdString(textOf(cell));
        // XML cannot hold these in any spelling.
        text.removeIf([](QChar letter) {
            return letter > u'\uFFFD' || (letter < u' ' && letter != u'\t' && letter != u'\n' && letter != u'\r');
        });
        xml += text.toHtmlEscaped().replace('\r', "&#13;").toStdString();
    } else if (m_info.isArray() || !cell.isNull(0)) {
        for (std::size_t index = 0; index < cell.size; ++index) {
            const Value value = valueAt(cell, index);
            const double number = toDouble(value);
            xml += index > 0 ? " " : "";
            xml += m_stored == DataType::Bool ? (cell.isNull(index) ? "?"
                                                 : number != 0      ? "T"
                                                                    : "F")
                   : std::isinf(number)       ? (number > 0 ? "+Inf" : "-Inf")
                   : !cell.isNull(index)      ? toText(value)
                   : m_nullMarker             ? std::to_string(*m_nullMarker)
                                              : "NaN";
        }
    }
    xml += "</TD>";
}

bool CellEncoder::append(std::string& bytes, std::span<const Chunk> chunks, std::size_t row) const {
    const Chunk cell = cellOf(chunks, row);
    if (m_info.isRagged) {
        appendBigEndian(bytes, static_cast<std::uint32_t>(cell.size));
    }
    m_stored == DataType::String ? appendText(bytes, cell) : appendNumbers(bytes, cell);
    return !m_info.isArray() && cell.isNull(0);
}

void CellEncoder::appendText(std::string& bytes, const Chunk& cell) const {
    const std::string text = textOf(cell);
    if (m_isAscii) {
        appendBigEndian(bytes, static_cast<std::uint32_t>(text.size()));
        bytes += text;
        return;
    }
    const QString units = QString::fromStdString(text);
    appendBigEndian(bytes, static_cast<std::uint32_t>(units.size()));
    for (const QChar unit : units) {
        appendBigEndian(bytes, unit.unicode());
    }
}

void CellEncoder::appendNumbers(std::string& bytes, const Chunk& cell) const {
    visitType(cell.type, [&]<class T>(T) {
        for (std::size_t index = 0; index < cell.size; ++index) {
            const T value = cell.values<T>()[index];
            if constexpr (std::is_floating_point_v<T>) {
                appendBigEndian(bytes, value);
            } else if constexpr (std::is_integral_v<T>) {
                if (m_stored == DataType::Bool) {
                    bytes += cell.isNull(index) ? '?' : value != 0 ? 'T' : 'F';
                } else {
                    appendInteger(bytes,
                                  cell.isNull(index) ? m_nullMarker.value_or(0) : static_cast<std::int64_t>(+value),
                                  byteSize(m_stored));
                }
            }
        }
    });
}

} // namespace milliard::votable
