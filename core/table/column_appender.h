#pragma once

#include "core/table/column_writer.h"
#include "core/table/mapped_columns.h"

#include <atomic>

// How a column of unknown length lies in a cache entry: in a few contiguous pieces, each half as long as all before it.
// Room that is never used stays a hole in the file.
namespace milliard {

struct Piece {
    std::int64_t rows = 0;
    std::uint64_t textBytes = 0;
    ColumnExtents extents;
};

/// Hands out room at the end of a file, to any thread.
class FileSpace {
public:
    std::uint64_t allocate(std::uint64_t bytes) { return m_end.fetch_add((bytes + 63) / 64 * 64); }

private:
    std::atomic<std::uint64_t> m_end = 0;
};

class ColumnAppender {
public:
    /// The column lies in one piece if it has no more than `expectedRows`.
    ColumnAppender(const OutputFile& file, FileSpace& space, const ColumnInfo& column, std::int64_t expectedRows,
                   std::size_t bufferBytes);

    /// Whole cells; those of a ragged column as a ColumnBuilder packs them.
    void append(const Chunk& chunk);

    bool hasValues() const { return m_hasValues; }

    /// Adds to `column` what has been learnt of it.
    std::vector<Piece> finish(ColumnInfo& column);

private:
    void beginPiece(std::int64_t rows, std::uint64_t textBytes);

    const OutputFile* m_file;
    FileSpace* m_space;
    DataType m_storedType;
    std::size_t m_valuesPerRow;
    bool m_isRagged;
    std::int64_t m_expectedRows;
    std::size_t m_bufferBytes;

    std::vector<Piece> m_pieces;
    Piece m_room;
    std::optional<ColumnWriter> m_writer;
    std::int64_t m_rows = 0;
    std::uint64_t m_textBytes = 0;
    std::size_t m_longestCell = 0;
    bool m_hasValues = false;
};

/// Reads what a ColumnAppender has written.
ColumnPtr mappedPieces(const MappedFilePtr& file, const ColumnInfo& column, std::span<const Piece> pieces);

} // namespace milliard
