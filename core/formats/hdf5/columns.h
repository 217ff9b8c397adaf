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
};

/// A dataset with its own attributes, as in a plain group and in vaex's first layout.
ColumnPlan datasetColumn(const Dataset& dataset, const std::string& name);

/// A group of `data` and its companions, as in vaex's second layout.
ColumnPlan vaexColumn(const Handle& group, const std::string& name);

} // namespace milliard::hdf5
