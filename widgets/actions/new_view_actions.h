#pragma once

#include "widgets/session/action_registry.h"

namespace milliard {

/// One for each kind of view.
void addNewViewActions(Session& session, ActionRegistry& actions);

} // namespace milliard
