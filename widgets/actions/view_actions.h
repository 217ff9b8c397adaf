#pragma once

#include "widgets/session/action_registry.h"
#include "widgets/views/view_area.h"

namespace milliard {

/// Moving about in, changing and placing the current one.
void addViewActions(Session& session, ViewArea& views, ActionRegistry& actions);

} // namespace milliard
