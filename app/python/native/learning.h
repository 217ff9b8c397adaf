#pragma once

#include "app/python/native/answers.h"

namespace milliard::python {

/// The table with the new columns, a summary, and the report as JSON. `method` is one of methodNames, and `settings`
/// has every key.
std::tuple<TableState, py::str, std::string>
learnColumns(TableState state, const Texts& features, const std::string& method,
             const std::optional<std::string>& classes, const std::optional<std::string>& background,
             const std::map<std::string, std::int64_t>& settings, const std::optional<std::string>& name);

} // namespace milliard::python
