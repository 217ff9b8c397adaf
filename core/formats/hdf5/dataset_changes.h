#pragma once

#include "core/formats/hdf5/library.h"
#include "core/table/chunk.h"

namespace milliard::hdf5 {

/// Gives a dataset so many rows, and keeps its type, its filters and its attributes.
void resizeDataset(const Handle& group, const std::string& name, hsize_t rows);

/// Writes consecutive rows of a dataset of scalars, or one member of its records. A null becomes NaN, zero or empty.
void writeValues(const Handle& dataset, const std::string& member, std::int64_t firstRow, const Chunk& values);

} // namespace milliard::hdf5
