#pragma once

#include "core/formats/hdf5/types.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"
#include "core/table/mapped_columns.h"

namespace milliard::hdf5 {

/// What opening a table's columns needs, and what it leaves behind.
struct Opening {
    MappedFilePtr file;
    /// Of the file as the user knows it, which may be a compressed one.
    Digest fingerprint;
    const Executor& executor;
    Progress progress;
    /// Table::checkIntact of each cache entry in use.
    std::vector<std::function<void()>> checks;
};

/// Opening settles how long a ragged column's cells are.
struct OpenedField {
    ColumnInfo info;
    ColumnPtr column;
};

/// A dataset, seen as one or more columns whose rows are its first axis.
class Dataset {
public:
    Dataset(const Handle& group, const std::string& name);

    const Handle& handle() const { return m_handle; }
    const Handle& type() const { return m_type; }
    const Handle& creation() const { return m_creation; }
    const std::vector<hsize_t>& extent() const { return m_extent; }

    bool hasRows() const { return !m_extent.empty(); }
    bool isCompound() const { return H5Tget_class(m_type) == H5T_COMPOUND && m_extent.size() == 1; }
    std::int64_t rows() const { return hasRows() ? static_cast<std::int64_t>(m_extent.front()) : 0; }
    std::size_t valueBytes() const { return H5Tget_size(m_type); }
    std::size_t rowBytes() const;
    /// Whether its rows, once read, point to memory that the library has allocated.
    bool hasPointers() const;

    const std::vector<Field>& fields() const { return m_fields; }
    /// Of the first field: type, shape, whether it may hold nulls, and why it cannot be read.
    const ColumnInfo& info() const { return m_fields.front().info; }

    /// Where its values lie in the file, if they lie side by side.
    std::optional<std::uint64_t> offset() const;

    /// Maps each field that can be read, from the column cache if need be.
    std::vector<OpenedField> openFields(Opening& opening) const;
    /// The first, as `type`, which is its own or another with values as wide.
    OpenedField open(DataType type, Opening& opening) const;

private:
    std::string findObstacle() const;
    Table openFromCache(const std::vector<Field>& fields, Opening& opening) const;

    Handle m_handle;
    Handle m_type;
    Handle m_creation;
    std::vector<hsize_t> m_extent;
    std::vector<Field> m_fields;
};

} // namespace milliard::hdf5
