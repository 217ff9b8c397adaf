#pragma once

#include "core/formats/votable/xml.h"
#include "core/table/column_builder.h"

#include <optional>

namespace milliard::votable {

/// A FIELD, and how its cells are read. Errors do not say where they are.
class Field {
public:
    explicit Field(const Attributes& attributes);

    ColumnInfo info;
    /// The ID of what it refers to, such as a COOSYS.
    std::string ref;

    /// From VALUES.
    void setNull(std::string_view text);
    /// Of a timestamp: the unit that suits its declared length.
    std::optional<TimeUnit> timeUnit() const { return m_timeUnit; }

    /// From a TD.
    void addText(std::string_view text, ColumnBuilder& cells) const;

    /// How long the binary cell at the start of `bytes` is; nothing if that cannot be told yet.
    std::optional<std::size_t> cellBytes(std::string_view bytes) const;
    void addBinary(std::string_view cell, ColumnBuilder& cells) const;

private:
    enum class Kind : std::uint8_t { Number, Logical, Bit, Char, UnicodeChar };

    void readArraysize(std::string_view text, bool isComplex);
    /// In primitives, of which a complex number has two.
    std::uint64_t countIn(std::string_view cell) const;
    void addWord(std::string_view word, ColumnBuilder& cells) const;
    void addString(std::string_view bytes, ColumnBuilder& cells) const;
    template <class T>
    void addNumber(T value, ColumnBuilder& cells) const;

    Kind m_kind = Kind::Number;
    std::size_t m_bits = 8;
    bool m_isVariable = false;
    /// Primitives in a cell, or in one step of its variable axis.
    std::size_t m_count = 1;
    std::size_t m_perItem = 1;
    /// Characters in each string of an array of them.
    std::size_t m_width = 0;
    std::optional<std::int64_t> m_integerNull;
    std::optional<double> m_realNull;
    std::string m_textNull;
    std::optional<TimeUnit> m_timeUnit;
};

} // namespace milliard::votable
