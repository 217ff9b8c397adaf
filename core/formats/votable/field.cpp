#include "core/formats/votable/field.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/csv/cell_values.h"
#include "core/formats/csv/spellings.h"
#include "core/table/byte_order.h"
#include "core/table/mapped_columns.h"

#include <QStringDecoder>

#include <algorithm>

namespace milliard::votable {
namespace {

constexpr std::size_t countBytes = 4;
constexpr std::string_view blanks = " \t\r\n,";

template <class T>
std::optional<T> numberOfWord(std::string_view word) {
    if constexpr (std::is_integral_v<T>) {
        if (BitsOf<T> bits = 0; word.starts_with("0x") || word.starts_with("0X")) {
            const auto [end, error] = std::from_chars(word.begin() + 2, word.end(), bits, 16);
            return error == std::errc() && end == word.end() ? std::optional(static_cast<T>(bits)) : std::nullopt;
        }
    }
    return csv::numberOf<T>(word, {});
}

/// astropy sets another bit than the first for a single one.
bool isSet(std::string_view bits, std::size_t index, std::uint64_t count) {
    return count == 1 ? bits[0] != 0 : bitAt(bits, index);
}

TimeUnit unitOfLength(std::string_view arraysize) {
    switch (numberIn<int>(takeUntil(arraysize, '*')).value_or(0)) {
    case 10:
        return TimeUnit::Day;
    case 19:
        return TimeUnit::Second;
    case 23:
        return TimeUnit::Millisecond;
    case 29:
        return TimeUnit::Nanosecond;
    default:
        return TimeUnit::Microsecond;
    }
}

} // namespace

Field::Field(const Attributes& attributes) {
    struct Primitive {
        std::string_view name;
        DataType type;
        Kind kind;
        std::size_t bits;
    };
    constexpr Primitive primitives[]{{"boolean", DataType::Bool, Kind::Logical, 8},
                                     {"bit", DataType::Bool, Kind::Bit, 1},
                                     {"char", DataType::String, Kind::Char, 8},
                                     {"unicodeChar", DataType::String, Kind::UnicodeChar, 16},
                                     {"unsignedByte", DataType::UInt8, Kind::Number, 8},
                                     {"short", DataType::Int16, Kind::Number, 16},
                                     {"int", DataType::Int32, Kind::Number, 32},
                                     {"long", DataType::Int64, Kind::Number, 64},
                                     {"float", DataType::Float32, Kind::Number, 32},
                                     {"double", DataType::Float64, Kind::Number, 64},
                                     {"floatComplex", DataType::Float32, Kind::Number, 32},
                                     {"doubleComplex", DataType::Float64, Kind::Number, 64},
                                     // These are not in the standard, but VizieR, SIMBAD and others have sent them.
                                     {"", DataType::String, Kind::Char, 8},
                                     {"string", DataType::String, Kind::Char, 8},
                                     {"unsignedShort", DataType::UInt16, Kind::Number, 16},
                                     {"unsignedInt", DataType::UInt32, Kind::Number, 32}};
    info.name = attributes["name"].empty() ? attributes["ID"] : attributes["name"];
    info.unit = attributes["unit"];
    info.ucd = attributes["ucd"];
    ref = attributes["ref"];
    const std::string_view datatype = trimmed(attributes["datatype"]);
    const auto* primitive =
        std::ranges::find_if(primitives, [&](auto& known) { return equalIgnoringCase(known.name, datatype); });
    if (primitive == std::end(primitives)) {
        fail("column '{}' has the datatype '{}', which VOTable does not know", info.name, shortened(datatype));
    }
    info.type = primitive->type;
    m_kind = primitive->kind;
    m_bits = primitive->bits;
    readArraysize(trimmed(attributes["arraysize"]), primitive->name.ends_with("Complex"));
    if (info.type == DataType::String && !info.isArray() && lowered(attributes["xtype"]).ends_with("timestamp")) {
        m_timeUnit = unitOfLength(attributes["arraysize"] == "*" ? attributes["width"] : attributes["arraysize"]);
    }
}

void Field::readArraysize(std::string_view text, bool isComplex) {
    m_isVariable = text.ends_with('*');
    m_count = m_perItem = isComplex ? 2 : 1;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view axis = takeUntil(rest, 'x');
        const std::size_t length = m_isVariable && rest.empty() ? 1 : numberIn<std::size_t>(axis).value_or(0);
        if (length == 0 ||
            length > limits::cellBytes /
                         (info.type == DataType::String && info.shape.empty() ? 2 : byteSize(info.type)) / m_count) {
            fail("column '{}' has the arraysize '{}', which is none or is above the limit", info.name, shortened(text));
        }
        m_count *= length;
        info.shape.insert(info.shape.begin(), static_cast<std::int64_t>(length));
    }
    if (info.type == DataType::String && info.isArray()) {
        m_width = static_cast<std::size_t>(info.shape.back());
        info.shape.pop_back();
    } else if (m_kind == Kind::Bit && !info.isArray()) {
        info.shape = {1};
    } else if (m_kind != Kind::Bit && !m_isVariable && info.valuesPerRow() == 1) {
        info.shape.clear();
    }
    info.isRagged = m_isVariable && info.isArray();
    if (isComplex) {
        info.shape.push_back(2);
    }
}

void Field::setNull(std::string_view text) {
    m_textNull = trimmed(text);
    // In the column's own type, whose width decides the sign of a hexadecimal number.
    m_integerNull = visitType(info.type, [this]<class T>(T) -> std::optional<std::int64_t> {
        if constexpr (std::is_integral_v<T>) {
            if (const std::optional<T> marker = numberOfWord<T>(m_textNull)) {
                return static_cast<std::int64_t>(+*marker);
            }
        }
        return std::nullopt;
    });
    m_realNull = info.type == DataType::Float32 ? std::optional<double>(numberOfWord<float>(m_textNull))
                                                : numberOfWord<double>(m_textNull);
}

template <class T>
void Field::addNumber(T value, ColumnBuilder& cells) const {
    if constexpr (std::is_integral_v<T>) {
        m_integerNull == static_cast<std::int64_t>(value) ? cells.addNull() : cells.add(value);
    } else {
        m_realNull == static_cast<double>(value) ? cells.addNull() : cells.add(value);
    }
}

void Field::addWord(std::string_view word, ColumnBuilder& cells) const {
    if (cells.isCellFull()) {
        fail("a cell of column '{}' has more values than its arraysize allows", info.name);
    }
    const bool isRead = visitType(info.type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            if (const auto value =
                    info.type == DataType::Bool ? std::optional<T>(csv::boolOf(word)) : numberOfWord<T>(word)) {
                addNumber(*value, cells);
                return true;
            }
        }
        return false;
    });
    if (isRead) {
        return;
    }
    if (word != m_textNull && !csv::isWordForNull(word) && !csv::isSymbolForNull(word)) {
        fail("column '{}' holds '{}', which is not {}", info.name, shortened(word), typeName(info.type));
    }
    cells.addNull();
}

void Field::addText(std::string_view text, ColumnBuilder& cells) const {
    if (info.type == DataType::String) {
        for (std::size_t step = info.isArray() ? m_width : text.size(); !text.empty() && !cells.isCellFull();) {
            const std::string_view piece = text.substr(0, step);
            trimmed(piece).empty() || trimmed(piece) == m_textNull ? cells.addNull() : cells.add(trimmed(piece));
            text.remove_prefix(piece.size());
        }
        return;
    }
    if (!info.isArray()) {
        trimmed(text).empty() ? void() : addWord(trimmed(text), cells);
        return;
    }
    for (std::size_t start = 0; (start = text.find_first_not_of(blanks, start)) != std::string_view::npos;) {
        // Bits, and bools that are single letters, need no blanks between them.
        const std::string_view word = text.substr(start, text.find_first_of(blanks, start) - start);
        const bool isRun = info.type == DataType::Bool && word.find_first_not_of("01TFtf?") == std::string_view::npos;
        for (std::size_t place = 0; place < (isRun ? word.size() : 1); ++place) {
            addWord(isRun ? word.substr(place, 1) : word, cells);
        }
        start += word.size();
    }
}

std::uint64_t Field::countIn(std::string_view cell) const {
    if (!m_isVariable) {
        return m_count;
    }
    // Writers disagree on whether the count is of items or of steps along the last axis.
    const std::uint64_t count = loadBigEndian<std::uint32_t>(cell.data());
    return count * m_perItem % m_count == 0 ? count * m_perItem : count * m_count;
}

std::optional<std::size_t> Field::cellBytes(std::string_view bytes) const {
    if (m_isVariable && bytes.size() < countBytes) {
        return std::nullopt;
    }
    const std::uint64_t count = countIn(bytes);
    if (count > limits::cellBytes * 8 / m_bits) {
        fail("a cell of column '{}' is longer than the limit of {} MiB, or the stream is damaged", info.name,
             limits::cellBytes >> 20);
    }
    return (m_isVariable ? countBytes : 0) + (count * m_bits + 7) / 8;
}

void Field::addString(std::string_view bytes, ColumnBuilder& cells) const {
    std::string decoded;
    if (m_kind == Kind::UnicodeChar) {
        QStringDecoder decoder(QStringConverter::Utf16BE, QStringConverter::Flag::ConvertInitialBom);
        bytes = decoded = QString(decoder(QByteArrayView(bytes))).toStdString();
    }
    bytes = withoutPadding(bytes);
    bytes.empty() || bytes == m_textNull ? cells.addNull() : cells.add(bytes);
}

void Field::addBinary(std::string_view cell, ColumnBuilder& cells) const {
    const std::uint64_t count = countIn(cell);
    cell.remove_prefix(m_isVariable ? countBytes : 0);
    visitType(info.type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            for (std::size_t index = 0; index < count; ++index) {
                if (m_kind == Kind::Number) {
                    addNumber(loadBigEndian<T>(&cell[index * sizeof(T)]), cells);
                } else if (const auto truth =
                               m_kind == Kind::Bit ? isSet(cell, index, count) : csv::boolOf(cell.substr(index, 1))) {
                    cells.add<T>(*truth);
                } else {
                    cells.addNull();
                }
            }
        } else {
            const std::size_t step = info.isArray() ? m_width * m_bits / 8 : cell.size();
            for (std::size_t start = 0; start < cell.size(); start += step) {
                addString(cell.substr(start, step), cells);
            }
        }
    });
}

} // namespace milliard::votable
