#pragma once

#include "core/table/chunk.h"
#include "core/table/schema.h"

namespace milliard {

/// Gathers a column value by value, for a reader that meets them row by row.
class ColumnBuilder {
public:
    explicit ColumnBuilder(const ColumnInfo& column);

    /// T must be the type that holds the column's values.
    template <class T>
    void add(T value) {
        beginValue(false);
        if constexpr (std::is_same_v<T, std::string_view>) {
            addText(value);
        } else {
            m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        }
    }

    void addNull();
    /// To the current cell.
    void addAll(const Chunk& values);

    /// Whether the cell has all the values that it can take.
    bool isCellFull() const { return m_inCell >= m_mostInCell; }
    /// Of a column of single strings: the current cell, which is empty if nothing has been added to it.
    std::string_view textOfCell() const;
    /// Fills up a cell of fixed size with nulls.
    void endCell();

    std::size_t rows() const { return m_rows; }
    std::size_t bytes() const { return m_bytes.size() + m_ends.size() * sizeof(std::size_t); }

    /// Lasts until the next change. A ragged column comes as strings, each a packed cell.
    Chunk chunk();
    void clear();

private:
    void beginValue(bool isNull);
    void addText(std::string_view text);

    DataType m_type;
    bool m_isRagged;
    std::size_t m_mostInCell;
    std::size_t m_inCell = 0;
    std::size_t m_rows = 0;
    std::string m_bytes;
    std::vector<std::size_t> m_ends;
    std::vector<std::uint8_t> m_nulls;
    ChunkBuffer m_buffer;
};

/// How many values a cell that a ColumnBuilder has packed holds.
std::size_t packedLength(std::string_view cell);

/// Unpacks `cells` into `length` values each, the missing ones null.
Chunk unpackCells(std::span<const std::string_view> cells, DataType type, std::size_t length, ChunkBuffer& buffer);

} // namespace milliard
