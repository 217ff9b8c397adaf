#pragma once

#include "core/document/workspace.h"

namespace milliard {

/// TableState::where for the rows of each of the table's selections, in their order. A call of that for each would
/// cost the square of their number.
std::vector<Expression> rowsOfSelections(const TableState& table);

} // namespace milliard
