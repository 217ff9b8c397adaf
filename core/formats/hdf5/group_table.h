#pragma once

#include "core/formats/hdf5/library.h"
#include "core/scan/progress.h"
#include "core/table/mapped_file.h"
#include "core/table/table.h"

namespace milliard::hdf5 {

/// Whether `group` is a table in vaex's second layout: a group `columns` with a group for each column.
bool isVaexTable(const Handle& group, const std::vector<Member>& members);

Table openVaexTable(const Handle& group, const MappedFilePtr& file, const Progress& progress);

/// A table whose columns are the named datasets of `group`.
Table openPlainTable(const Handle& group, const std::vector<std::string>& datasets, const MappedFilePtr& file,
                     const Progress& progress);

} // namespace milliard::hdf5
