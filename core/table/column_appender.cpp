#include "core/table/column_appender.h"

#include "core/table/byte_order.h"
#include "core/table/column_builder.h"
#include "core/table/decoded_columns.h"
#include "core/table/joined_columns.h"
#include "core/table/work_files.h"

#include <algorithm>

namespace milliard {
namespace {

DataType storedType(const ColumnInfo& column) {
    return column.isRagged ? DataType::String : column.type;
}

std::size_t storedValuesPerRow(const ColumnInfo& column) {
    return column.isRagged ? 1 : column.valuesPerRow();
}

ColumnPtr mappedPiece(const MappedFilePtr& file, DataType type, std::size_t valuesPerRow, const Piece& piece) {
    ColumnPtr values;
    if (type == DataType::String) {
        const CellLayout bounds{piece.extents.bounds, piece.rows * static_cast<std::int64_t>(valuesPerRow) + 1};
        values = mappedJoinedText(file, piece.extents.values, piece.textBytes,
                                  mappedNumbers(file, bounds, DataType::Int64), valuesPerRow);
    } else {
        values = mappedNumbers(file, {piece.extents.values, piece.rows, valuesPerRow}, type);
    }
    if (!piece.extents.mask) {
        return values;
    }
    return masked(values, mappedNumbers(file, {*piece.extents.mask, piece.rows, valuesPerRow}, DataType::Bool));
}

} // namespace

ColumnAppender::ColumnAppender(const OutputFile& file, FileSpace& space, const ColumnInfo& column,
                               std::int64_t expectedRows, std::size_t bufferBytes)
    : m_file(&file), m_space(&space), m_storedType(storedType(column)), m_valuesPerRow(storedValuesPerRow(column)),
      m_isRagged(column.isRagged), m_expectedRows(expectedRows), m_bufferBytes(bufferBytes) {}

void ColumnAppender::beginPiece(std::int64_t rows, std::uint64_t textBytes) {
    if (m_writer) {
        m_writer->flush();
    }
    m_room.rows = std::max({rows, m_expectedRows - m_rows, m_rows / 2});
    const std::uint64_t values = static_cast<std::uint64_t>(m_room.rows) * m_valuesPerRow;
    Piece& piece = m_pieces.emplace_back();
    if (m_storedType == DataType::String) {
        const double textPerRow = static_cast<double>(m_textBytes + textBytes) / static_cast<double>(m_rows + rows);
        const auto likelyText = static_cast<std::uint64_t>(1.1 * textPerRow * static_cast<double>(m_room.rows));
        m_room.textBytes = std::max({textBytes, likelyText, m_textBytes / 2});
        piece.extents.values = m_space->allocate(m_room.textBytes);
        piece.extents.bounds = m_space->allocate((values + 1) * sizeof(std::int64_t));
    } else {
        piece.extents.values = m_space->allocate(values * byteSize(m_storedType));
    }
    requireWorkRoom(m_space->allocate(0));
    m_writer.emplace(*m_file, piece.extents, m_bufferBytes);
}

void ColumnAppender::append(const Chunk& chunk) {
    if (chunk.size == 0) {
        return;
    }
    const auto rows = static_cast<std::int64_t>(chunk.size / m_valuesPerRow);
    const std::uint64_t textBytes = m_storedType == DataType::String ? textBytesOf(chunk) : 0;
    if (m_pieces.empty() || m_pieces.back().rows + rows > m_room.rows ||
        m_pieces.back().textBytes + textBytes > m_room.textBytes) {
        beginPiece(rows, textBytes);
    }
    Piece& piece = m_pieces.back();
    if (!piece.extents.mask && chunk.nulls != nullptr && unionOfBytes(chunk.nulls, chunk.size) != 0) {
        piece.extents.mask = m_space->allocate(static_cast<std::uint64_t>(m_room.rows) * m_valuesPerRow);
        m_writer->beginMask(*piece.extents.mask + static_cast<std::uint64_t>(piece.rows) * m_valuesPerRow);
    }
    m_writer->append(chunk);
    piece.rows += rows;
    piece.textBytes += textBytes;
    m_rows += rows;
    m_textBytes += textBytes;

    for (std::size_t index = 0; m_isRagged && index < chunk.size; ++index) {
        m_longestCell = std::max(m_longestCell, packedLength(chunk.values<std::string_view>()[index]));
    }
    for (std::size_t index = 0; !m_hasValues && index < chunk.size; ++index) {
        m_hasValues = !chunk.isNull(index);
    }
}

std::vector<Piece> ColumnAppender::finish(ColumnInfo& column) {
    if (m_writer) {
        m_writer->flush();
    }
    m_writer.reset();
    column.isBlank = !m_hasValues;
    column.mayHoldNulls = m_isRagged || isFloat(column.type) ||
                          std::ranges::any_of(m_pieces, [](const Piece& piece) { return !!piece.extents.mask; });
    if (m_isRagged) {
        column.fitLongestCell(m_longestCell, m_rows);
    }
    return std::move(m_pieces);
}

ColumnPtr mappedPieces(const MappedFilePtr& file, const ColumnInfo& column, std::span<const Piece> pieces) {
    std::vector<ColumnPart> parts;
    for (const Piece& piece : pieces) {
        parts.push_back({mappedPiece(file, storedType(column), storedValuesPerRow(column), piece), piece.rows});
    }
    ColumnPtr stored = concatenated(std::move(parts), storedType(column), storedValuesPerRow(column));
    if (!column.isRagged) {
        return stored;
    }
    return columnOf([stored, type = column.type, length = column.valuesPerRow()](RowRange rows, ChunkBuffer& buffer) {
        ChunkBuffer scratch;
        return unpackCells(stored->read(rows, scratch).values<std::string_view>(), type, length, buffer);
    });
}

} // namespace milliard
