#pragma once

#include "core/formats/hdf5/library.h"
#include "core/table/schema.h"

namespace milliard::hdf5 {

/// How values of any type but String lie in memory. A Bool is h5py's enumeration of FALSE and TRUE.
Handle memoryType(DataType type);

/// A part of a dataset's rows that makes a column: all of a row, or one member of a compound.
struct Field {
    /// Its name is the member's path, with dots.
    ColumnInfo info;
    /// Of one value.
    Handle type;
    /// In a row.
    std::size_t offset = 0;

    std::size_t valueBytes() const { return H5Tget_size(type); }
    bool isVariableText() const { return H5Tis_variable_str(type) > 0; }
    bool isBigEndian() const { return H5Tget_order(type) == H5T_ORDER_BE; }
    /// Whether its values are stored as in memory, byte order aside.
    bool isPlain() const;
};

/// Of rows that are arrays of `shape` values of `type`. Those that are no numbers, bools or strings are unreadable.
std::vector<Field> fieldsOf(const Handle& type, const std::vector<std::int64_t>& shape);

} // namespace milliard::hdf5
