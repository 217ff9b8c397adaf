#pragma once

#include "core/document/typed.h"

#include <algorithm>

namespace milliard::python {

/// As readTyped, but a column's exact name is that column even if it makes sense as a formula too, so that a name from
/// `Table.columns` can be passed anywhere.
inline Expression readNameOrFormula(const Scope& scope, const std::string& text) {
    return readTyped(scope, std::ranges::count(scope.names(), text) > 0 ? quotedName(text) : text);
}

} // namespace milliard::python
