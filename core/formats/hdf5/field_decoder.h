#pragma once

#include "core/formats/hdf5/types.h"
#include "core/table/column_builder.h"

namespace milliard::hdf5 {

/// Takes one field out of rows that have been read as they are stored.
class FieldDecoder {
public:
    FieldDecoder(const Field& field, std::size_t rowBytes);

    /// For any thread. The result lasts as long as `rows` do, and until the next call.
    Chunk decode(const char* rows, std::size_t count);

private:
    /// `count` values, in runs of `run` that lie `stride` bytes apart.
    Chunk numbers(const char* from, std::size_t count, std::size_t run, std::size_t stride);
    Chunk texts(const char* from, std::size_t rows);
    Chunk raggedCells(const char* from, std::size_t rows);

    Field m_field;
    std::size_t m_rowBytes;
    std::size_t m_valueBytes;
    bool m_isVariableText;
    bool m_isNative;
    ChunkBuffer m_buffer;
    ColumnBuilder m_cells;
};

} // namespace milliard::hdf5
