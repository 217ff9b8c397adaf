#pragma once

#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"

namespace milliard {

/// Editing, formatting and analysing the current table.
void addTableActions(ScriptRunner& runner, ActionRegistry& actions, QWidget& window);

} // namespace milliard
