#pragma once

#include "core/scan/progress.h"
#include "core/table/chunk.h"
#include "core/table/schema.h"

namespace milliard {

/// Rows on their way to a file. They can be read more than once, because some formats must know the longest string or
/// an unused integer before the first row is written.
class RowSource {
public:
    /// Gets the next rows, as one Chunk for each column that was asked for. Calls come in order and never overlap.
    using Consumer = std::function<void(std::size_t rows, std::span<const Chunk> columns)>;

    virtual ~RowSource() = default;

    /// Its row count is exact, and all its columns are readable.
    virtual const TableInfo& info() const = 0;

    virtual void read(std::span<const std::size_t> columns, const Consumer& consume,
                      const Progress& progress) const = 0;
};

} // namespace milliard
