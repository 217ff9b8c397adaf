#pragma once

#include "core/base/atomic_file.h"
#include "core/formats/row_source.h"

#include <fstream>

namespace milliard {

/// Rows on the disk as they came, so that each further reading has them in the same order. It throws Error.
class RowSpool {
public:
    explicit RowSpool(std::vector<ColumnInfo> columns);

    /// With a chunk for every column.
    void add(std::size_t rows, std::span<const Chunk> columns);
    std::int64_t rows() const { return m_rows; }

    void replay(const RowSource::Consumer& consume, const Progress& progress);

private:
    void check() const;

    std::vector<ColumnInfo> m_columns;
    AtomicFile m_file;
    std::fstream m_stream;
    std::vector<std::size_t> m_batches;
    std::int64_t m_rows = 0;
};

} // namespace milliard
