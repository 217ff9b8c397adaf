#include "core/table/column_builder.h"

#include "core/base/limits.h"
#include "core/table/byte_order.h"

#include <algorithm>

// A packed cell is its values, each after a byte that is 1 for null, and then their number. A string is its length
// and its text.
namespace milliard {
namespace {

using Count = std::uint32_t;

void appendCount(std::string& bytes, std::size_t count) {
    const auto narrow = static_cast<Count>(count);
    bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
}

/// Gives zeros past the end, which only a cache entry that was cut while in use can reach.
template <class T>
T take(std::string_view& bytes) {
    if constexpr (std::is_same_v<T, std::string_view>) {
        const Count length = take<Count>(bytes);
        const std::string_view text = bytes.substr(0, length);
        bytes.remove_prefix(text.size());
        return text;
    } else {
        const T value = bytes.size() >= sizeof(T) ? loadUnaligned<T>(bytes.data()) : T{};
        bytes.remove_prefix(std::min(bytes.size(), sizeof(T)));
        return value;
    }
}

} // namespace

ColumnBuilder::ColumnBuilder(const ColumnInfo& column)
    : m_type(column.type), m_isRagged(column.isRagged),
      m_mostInCell(m_isRagged ? limits::cellBytes / byteSize(m_type) : column.valuesPerRow()) {}

void ColumnBuilder::beginValue(bool isNull) {
    ++m_inCell;
    if (m_isRagged) {
        m_bytes += static_cast<char>(isNull);
    } else {
        m_nulls.push_back(isNull);
    }
}

void ColumnBuilder::addText(std::string_view text) {
    if (m_isRagged) {
        appendCount(m_bytes, text.size());
    }
    m_bytes += text;
    if (!m_isRagged) {
        m_ends.push_back(m_bytes.size());
    }
}

void ColumnBuilder::addNull() {
    beginValue(true);
    if (m_type == DataType::String) {
        addText({});
    } else {
        // All ones is a NaN.
        m_bytes.append(byteSize(m_type), isFloat(m_type) ? '\xff' : '\0');
    }
}

void ColumnBuilder::addAll(const Chunk& values) {
    visitType(m_type, [&]<class T>(T) {
        for (std::size_t index = 0; index < values.size; ++index) {
            values.isNull(index) ? addNull() : add(values.values<T>()[index]);
        }
    });
}

std::string_view ColumnBuilder::textOfCell() const {
    return std::string_view(m_bytes).substr(m_rows == 0 ? 0 : m_ends[m_rows - 1]);
}

void ColumnBuilder::endCell() {
    if (m_isRagged) {
        appendCount(m_bytes, m_inCell);
        m_ends.push_back(m_bytes.size());
    }
    while (!m_isRagged && !isCellFull()) {
        addNull();
    }
    m_inCell = 0;
    ++m_rows;
}

Chunk ColumnBuilder::chunk() {
    const std::uint8_t* nulls = m_isRagged || isFloat(m_type) ? nullptr : m_nulls.data();
    if (!m_isRagged && m_type != DataType::String) {
        char* aligned = m_buffer.values<char>(m_bytes.size()).data();
        std::ranges::copy(m_bytes, aligned);
        return {m_type, m_nulls.size(), aligned, nulls};
    }
    const std::span<std::string_view> texts = m_buffer.values<std::string_view>(m_ends.size());
    std::size_t begin = 0;
    for (std::size_t index = 0; index < texts.size(); ++index) {
        texts[index] = {m_bytes.data() + begin, m_ends[index] - begin};
        begin = m_ends[index];
    }
    return Chunk::of(texts, nulls);
}

void ColumnBuilder::clear() {
    m_inCell = m_rows = 0;
    m_bytes.clear();
    m_ends.clear();
    m_nulls.clear();
}

std::size_t packedLength(std::string_view cell) {
    return cell.size() < sizeof(Count) ? 0 : loadUnaligned<Count>(cell.end() - sizeof(Count));
}

Chunk unpackCells(std::span<const std::string_view> cells, DataType type, std::size_t length, ChunkBuffer& buffer) {
    return visitType(type, [&]<class T>(T) {
        const std::span<T> values = buffer.values<T>(cells.size() * length);
        const std::span<std::uint8_t> nulls = buffer.nulls(values.size());
        std::ranges::fill(values, nullValue<T>());
        std::ranges::fill(nulls, 1);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            std::string_view rest = cells[row];
            const std::size_t end = row * length + std::min(packedLength(rest), length);
            for (std::size_t index = row * length; index < end; ++index) {
                nulls[index] = take<std::uint8_t>(rest);
                values[index] = take<T>(rest);
                if constexpr (std::is_same_v<T, std::string_view>) {
                    values[index] = buffer.keep(values[index]);
                }
            }
        }
        return Chunk{type, values.size(), values.data(), isFloat(type) ? nullptr : nulls.data()};
    });
}

} // namespace milliard
