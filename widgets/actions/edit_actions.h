#pragma once

#include "widgets/session/action_registry.h"

namespace milliard {

/// Undo, redo and stop.
void addEditActions(Session& session, ActionRegistry& actions);

/// The tools, the ways of combining, and the commands on the current selection.
void addSelectActions(Session& session, ActionRegistry& actions);

} // namespace milliard
