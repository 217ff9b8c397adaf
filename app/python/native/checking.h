#pragma once

#include "app/python/native/answers.h"

// The data check. _native.pyi gives the forms of the results.
namespace milliard::python {

py::tuple checkRows(const TableState& state);
/// A table, and a condition on it for the rows whose `key` another has too.
std::pair<TableState, std::string> flagDuplicates(TableState state, const std::string& key);
/// Each is a column, and the value that becomes null in it.
TableState withoutSentinels(TableState state, const std::vector<std::pair<std::string, std::string>>& sentinels);

} // namespace milliard::python
