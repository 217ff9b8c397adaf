#pragma once

#include "core/formats/hdf5/dataset.h"

// The ways in which HDF5 files lay out one column.
namespace milliard::hdf5 {

/// A column that has been described, but not opened.
struct ColumnPlan {
    ColumnInfo info;
    std::int64_t rows = 0;
    /// Only for a readable column.
    std::function<ColumnPtr(Opening&)> open;
    /// Set for a ragged column, whose shape is known only once it has been read.
    std::function<OpenedField(Opening&)> openRagged;
};

/// A dataset with its own attributes, as in a plain group and in vaex's first layout.
ColumnPlan datasetColumn(const Dataset& dataset, const std::string& name);

/// The values of a short list, such as names, as text. Empty if it is no such list.
std::vector<std::string> textsOf(const Dataset& list, Opening& opening);

/// A group of `data` and its companions, as in vaex's second layout.
ColumnPlan vaexColumn(const Handle& group, const std::string& name);

} // namespace milliard::hdf5
