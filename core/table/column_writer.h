#pragma once

#include "core/table/chunk.h"
#include "core/table/output_file.h"

#include <optional>

namespace milliard {

/// Where the parts of a contiguous column begin in a file that starts out as zeros.
struct ColumnExtents {
    /// Numbers as they lie in memory, or strings joined together.
    std::uint64_t values = 0;
    /// Of strings: an int64 for the start of each, and one for the end of the last.
    std::uint64_t bounds = 0;
    /// A byte for each value, 1 for null.
    std::optional<std::uint64_t> mask;
};

/// Writes consecutive chunks of one column.
class ColumnWriter {
public:
    ColumnWriter(const OutputFile& file, const ColumnExtents& extents, std::size_t bufferBytes);

    /// For a column that had no mask so far. `offset` is where the next value's byte goes.
    void beginMask(std::uint64_t offset) { m_mask.emplace(m_file, offset, m_bufferBytes); }

    void append(const Chunk& chunk);
    /// Must follow the last append().
    void flush();

    std::uint64_t textBytes() const { return m_textBytes; }

private:
    void appendText(const Chunk& chunk);

    const OutputFile& m_file;
    std::size_t m_bufferBytes;
    FileCursor m_values;
    FileCursor m_ends;
    std::optional<FileCursor> m_mask;
    std::uint64_t m_textBytes = 0;
};

/// What the strings of `chunk` add to a column's text; nulls add nothing.
std::uint64_t textBytesOf(const Chunk& chunk);

} // namespace milliard
