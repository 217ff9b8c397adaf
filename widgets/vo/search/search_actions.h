#pragma once

#include "core/remote/archives.h"
#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"
#include "widgets/views/view_area.h"

namespace milliard {

/// Searching archives and the registry. `useTap` gets a TAP service that the user has chosen in the registry.
void addSearchActions(ScriptRunner& runner, const ViewArea& views, ActionRegistry& actions, QWidget& window,
                      const std::function<void(const remote::Service&)>& useTap);

} // namespace milliard
