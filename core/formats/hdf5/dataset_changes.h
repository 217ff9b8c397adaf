#pragma once

#include "core/formats/hdf5/library.h"
#include "core/scan/progress.h"
#include "core/table/chunk.h"

namespace milliard::hdf5 {

/// Gives a dataset so many rows, and keeps its type, its filters and its attributes.
void resizeDataset(const Handle& group, const std::string& name, hsize_t rows);

/// Writes consecutive rows of a dataset of scalars, or one member of its records. A null becomes NaN, zero or empty.
void writeValues(const Handle& dataset, const std::string& member, std::int64_t firstRow, const Chunk& values);

/// Into every element of an array of floats, from `firstRow` to the end.
void writeNans(const Handle& dataset, const std::string& member, std::int64_t firstRow, const Progress& progress);

} // namespace milliard::hdf5
