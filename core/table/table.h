#pragma once

#include "core/base/digest.h"
#include "core/table/chunk.h"
#include "core/table/schema.h"

#include <functional>

namespace milliard {

/// Immutable values, which any number of threads may read at once.
class Column {
public:
    virtual ~Column() = default;

    /// The result points into the column's own storage where it can, and into `buffer` otherwise. Throws Error if the
    /// stored values make no sense.
    virtual Chunk read(RowRange rows, ChunkBuffer& buffer) const = 0;
};

using ColumnPtr = std::shared_ptr<const Column>;

/// A column that is one function of the rows asked for.
template <class Read>
ColumnPtr columnOf(Read read) {
    class FunctionColumn : public Column {
    public:
        explicit FunctionColumn(Read read) : m_read(std::move(read)) {}
        Chunk read(RowRange rows, ChunkBuffer& buffer) const override { return m_read(rows, buffer); }

    private:
        Read m_read;
    };
    return std::make_shared<FunctionColumn>(std::move(read));
}

struct Table {
    TableInfo info;
    /// In the order of `info.columns`; empty for those that cannot be read.
    std::vector<ColumnPtr> columns;
    /// Throws Error if the file has changed beneath its mapping, which makes what was read from it worthless.
    /// Called after reading and before any result is shown.
    std::function<void()> checkIntact = [] {};
    /// The same at each opening for as long as the values are, so that what is derived from them can stay in the cache.
    Digest fingerprint;
};

/// Table::checkIntact for a table that is made of several.
inline std::function<void()> allOf(std::vector<std::function<void()>> checks) {
    return [checks = std::move(checks)] {
        for (const std::function<void()>& check : checks) {
            check();
        }
    };
}

} // namespace milliard
