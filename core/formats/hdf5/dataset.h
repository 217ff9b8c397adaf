#pragma once

#include "core/formats/hdf5/library.h"
#include "core/scan/progress.h"
#include "core/table/mapped_columns.h"

namespace milliard::hdf5 {

/// What opening a table's columns needs, and what it leaves behind.
struct Opening {
    MappedFilePtr file;
    Progress progress;
    /// Table::checkIntact of each cache entry in use.
    std::vector<std::function<void()>> cacheChecks;
};

/// A dataset, seen as a column whose rows are its first axis.
class Dataset {
public:
    Dataset(const Handle& group, const std::string& name);

    const Handle& handle() const { return m_handle; }
    bool hasRows() const { return !m_extent.empty(); }
    bool isCompound() const { return H5Tget_class(m_type) == H5T_COMPOUND; }
    std::int64_t rows() const { return hasRows() ? static_cast<std::int64_t>(m_extent.front()) : 0; }
    std::size_t valueBytes() const { return H5Tget_size(m_type); }

    /// Type, shape, whether it may hold nulls, and why it cannot be read.
    const ColumnInfo& info() const { return m_info; }

    /// Where its values lie in the file, if they lie side by side.
    std::optional<std::uint64_t> offset() const;

    /// Maps it, from the column cache if need be. `type` is its own, or another with values as wide.
    ColumnPtr open(DataType type, Opening& opening) const;

private:
    using BlockConsumer = std::function<void(const Chunk&)>;

    std::string findObstacle() const;
    bool isVariableText() const { return H5Tis_variable_str(m_type) > 0; }
    ColumnPtr openFromCache(DataType type, Opening& opening) const;
    void readInBlocks(const BlockConsumer& consume, const Progress& progress) const;
    Chunk readText(const Handle& memorySpace, const Handle& fileSpace, std::size_t count, ChunkBuffer& buffer) const;

    Handle m_handle;
    Handle m_type;
    Handle m_creation;
    std::vector<hsize_t> m_extent;
    ColumnInfo m_info;
};

} // namespace milliard::hdf5
