#pragma once

#include "core/query/syntax/tree.h"

#include <functional>

namespace milliard::adql {

/// As ADQL again, which `columnText` helps with. The term must hold no subquery, aggregate or XMATCH.
std::string textOf(const Term& term, const std::function<std::string(const Term&)>& columnText);

/// Reads back as the same number, and as no integer.
std::string realText(double number);

} // namespace milliard::adql
