#include "core/formats/fits/field_encoder.h"

#include "core/table/byte_order.h"

#include <fmt/format.h>

#include <algorithm>

namespace milliard::fits {
namespace {

const NumberForm& formOf(DataType type) {
    return *std::ranges::find(numberForms, type == DataType::Time ? DataType::Int64 : type, &NumberForm::type);
}

std::uint64_t signBit(std::size_t bytes) {
    return std::uint64_t{1} << (8 * bytes - 1);
}

/// The low `bytes` bytes of `bits` as FITS reads them: one byte is unsigned, and more are signed.
std::int64_t asStoredInteger(std::uint64_t bits, std::size_t bytes) {
    const std::size_t unusedBits = 64 - 8 * bytes;
    return bytes == 1 ? static_cast<std::int64_t>(bits) : static_cast<std::int64_t>(bits << unusedBits) >> unusedBits;
}

} // namespace

FieldEncoder::FieldEncoder(const ColumnInfo& column, const ColumnSurvey& survey,
                           std::optional<std::int64_t> colfitsRows)
    : m_shape(column.shape), m_valuesPerRow(column.valuesPerRow()), m_colfitsRows(colfitsRows) {
    if (column.type == DataType::String) {
        m_letter = 'A';
        m_valueBytes = std::max<std::size_t>(survey.longestText, 1);
    } else if (column.type != DataType::Bool) {
        chooseNumberForm(column, survey);
    }
}

void FieldEncoder::chooseNumberForm(const ColumnInfo& column, const ColumnSurvey& survey) {
    // Where no value is left to mark nulls with, the lowest of a wider type is.
    const bool widens = survey.hasNulls && !survey.unusedValue;
    const std::size_t ownBytes = byteSize(column.type);
    if (widens && ownBytes == sizeof(std::int64_t)) {
        fail("column '{}' has nulls, but no value was found for FITS to mark them with; write HDF5", column.name);
    }
    const DataType wider = ownBytes == 1 ? DataType::Int16 : ownBytes == 2 ? DataType::Int32 : DataType::Int64;
    const NumberForm& form = formOf(widens ? wider : column.type);
    m_letter = form.letter;
    m_zero = form.zero;
    m_valueBytes = byteSize(form.type);
    if (survey.hasNulls) {
        const std::uint64_t bits = survey.unusedValue.value_or(signBit(m_valueBytes));
        m_nullMarker = asStoredInteger(m_zero != 0 ? bits ^ signBit(m_valueBytes) : bits, m_valueBytes);
    }
}

std::string FieldEncoder::form() const {
    const std::size_t repeat =
        (m_letter == 'A' ? bytes() : m_valuesPerRow) * static_cast<std::size_t>(m_colfitsRows.value_or(1));
    return repeat == 1 ? std::string(1, m_letter) : fmt::format("{}{}", repeat, m_letter);
}

std::string FieldEncoder::dimensions() const {
    std::vector<std::int64_t> axes(m_shape.rbegin(), m_shape.rend());
    if (m_letter == 'A') {
        axes.insert(axes.begin(), static_cast<std::int64_t>(m_valueBytes));
    }
    if (m_colfitsRows) {
        axes.resize(std::max<std::size_t>(axes.size(), 1), 1);
        axes.push_back(*m_colfitsRows);
    }
    return axes.size() < 2 ? "" : fmt::format("({})", fmt::join(axes, ","));
}

std::optional<double> FieldEncoder::zero() const {
    return m_zero != 0 ? std::optional(m_zero) : std::nullopt;
}

template <class T, class Store>
void FieldEncoder::forEachValue(const Chunk& chunk, RowRange rows, char* to, std::size_t stride, Store store) const {
    // Local copies, since stores through `to` might otherwise change the members.
    const std::size_t valuesPerRow = m_valuesPerRow;
    const std::size_t valueBytes = m_valueBytes;
    const T* values = chunk.values<T>().data();
    const std::uint8_t* nulls = chunk.nulls;
    std::size_t index = static_cast<std::size_t>(rows.first) * valuesPerRow;
    for (std::size_t row = 0; row < rows.count; ++row) {
        for (std::size_t element = 0; element < valuesPerRow; ++element, ++index) {
            store(to + row * stride + element * valueBytes, values[index], nulls != nullptr && nulls[index] != 0);
        }
    }
}

void FieldEncoder::encode(const Chunk& chunk, RowRange rows, char* to, std::size_t stride) const {
    const auto each = [&]<class T>(T, auto store) { forEachValue<T>(chunk, rows, to, stride, store); };
    if (chunk.type == DataType::Bool) {
        each(std::uint8_t{}, [](char* cell, bool value, bool isNull) { *cell = isNull ? '\0' : value ? 'T' : 'F'; });
        return;
    }
    visitType(chunk.type, [&]<class T>(T type) {
        if constexpr (std::is_same_v<T, std::string_view>) {
            each(type, [width = m_valueBytes](char* cell, T text, bool isNull) {
                std::fill(cell + (isNull ? 0 : text.copy(cell, width)), cell + width, '\0');
            });
        } else if constexpr (std::is_floating_point_v<T>) {
            each(type, [](char* cell, T value, bool) { storeBigEndian(cell, value); });
        } else {
            const std::size_t width = m_valueBytes;
            const std::uint64_t flip = m_zero != 0 ? signBit(width) : 0;
            const auto marker = static_cast<std::uint64_t>(m_nullMarker.value_or(0));
            each(type, [=](char* cell, T value, bool isNull) {
                const std::uint64_t bits = isNull ? marker : static_cast<std::uint64_t>(+value) ^ flip;
                if (width == sizeof(T)) {
                    storeBigEndian(cell, static_cast<BitsOf<T>>(bits));
                } else {
                    const std::uint64_t swapped = byteSwapped(bits << (64 - 8 * width));
                    std::memcpy(cell, &swapped, width);
                }
            });
        }
    });
}

} // namespace milliard::fits
