#pragma once

#include "app/python/native/calls.h"
#include "core/document/workspace.h"

// What is asked about the rows that a table's filter keeps. _native.pyi gives the forms of the results.
namespace milliard::python {

using Texts = std::vector<std::string>;
/// An expression, its limits and its number of bins.
using AxisTuple = std::tuple<std::string, double, double, std::int64_t>;

/// Each expression under its own text, or under its name if it is a column; without any, all columns.
std::vector<Definition> columnsFor(const TableState& state, const std::optional<Texts>& expressions);

std::int64_t countRows(const TableState& state);
py::list readColumns(const TableState& state, const std::optional<Texts>& expressions, std::int64_t limit);
py::tuple binRows(const TableState& state, const std::vector<AxisTuple>& axes, const std::string& statistic,
                  const std::optional<std::string>& weight);
py::list summarise(const TableState& state, const Texts& expressions, const std::vector<double>& shares);
/// As a view would first show it.
std::pair<double, double> firstRange(const TableState& state, const std::string& expression);

} // namespace milliard::python
