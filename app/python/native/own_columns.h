#pragma once

#include "app/python/native/arrays.h"
#include "core/document/workspace.h"

// Columns whose values come from Python.
namespace milliard::python {

/// From the dictionary that labelsOf gives.
ColumnInfo columnFrom(const py::dict& labels);
py::dict labelsOf(const ColumnInfo& column);

/// Each of `values` is a pair for fromPython.
TableState tableInMemory(const std::string& name, std::int64_t rows, const std::vector<py::dict>& labels,
                         const py::list& values);

/// With a column that `function` makes, chunk by chunk, from the number of rows and a pair for each of the inputs. It
/// gets only the rows that the filter keeps, and the column is null in the others.
TableState withFunction(TableState state, const py::dict& labels, py::object function,
                        const std::vector<std::string>& inputs);
bool isFunction(const Column& column);

/// Narrowed to some of the rows that its filter keeps. `mask` has a bool for each of those.
TableState withMask(TableState state, const py::handle& mask, std::int64_t size);

TableState withStoredColumn(TableState state, const ColumnInfo& info, const ColumnPtr& column);

} // namespace milliard::python
