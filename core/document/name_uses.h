#pragma once

#include "core/document/workspace.h"

namespace milliard {

/// Calls `visit(expression, owner)` for all that may use the table's names.
void forEachUse(Workspace& workspace, TableState& state,
                const std::function<void(Expression&, const std::string& owner)>& visit);

/// Makes all that uses a name of the table use the new one. What has that name is left to the caller.
void followNewName(Workspace& workspace, TableState& state, const std::string& name, const std::string& newName);

} // namespace milliard
