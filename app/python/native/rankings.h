#pragma once

#include "app/python/native/answers.h"

// _ranking.py gives the forms of the results.
namespace milliard::python {

py::dict rankSpecial(const TableState& state, const std::string& condition, const std::optional<Texts>& columns);
py::dict rankPlanes(const TableState& state, const std::optional<Texts>& columns);

} // namespace milliard::python
