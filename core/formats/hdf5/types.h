#pragma once

#include "core/formats/hdf5/library.h"
#include "core/table/data_type.h"

namespace milliard::hdf5 {

/// How values of any type but String lie in memory. A Bool is h5py's enumeration of FALSE and TRUE.
Handle memoryType(DataType type);

/// The type that holds every value of a dataset's type, if there is one.
std::optional<DataType> dataTypeFor(const Handle& stored);

/// Whether numbers of `type` are stored as in memory, byte order aside.
bool isPlainNumber(const Handle& stored, DataType type);

} // namespace milliard::hdf5
