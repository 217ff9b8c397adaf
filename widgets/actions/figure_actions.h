#pragma once

#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"
#include "widgets/views/view_area.h"

namespace milliard {

/// What is added to the current view, and what is taken from it for a paper.
void addFigureActions(ScriptRunner& runner, ViewArea& views, ActionRegistry& actions, QWidget& window);

} // namespace milliard
