#pragma once

#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"

namespace milliard {

/// The dialogs that cluster and classify the current table.
void addLearningActions(ScriptRunner& runner, ActionRegistry& actions, QWidget& window);

} // namespace milliard
