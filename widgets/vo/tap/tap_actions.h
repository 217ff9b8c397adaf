#pragma once

#include "core/remote/archives.h"
#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/preferences.h"
#include "widgets/views/view_area.h"

namespace milliard {

/// Querying archives, naming nodes, signing in, and opening an address with `openSource`. The result shows a service in
/// the window for queries.
std::function<void(const remote::Service&)> addTapActions(ScriptRunner& runner, Preferences& preferences,
                                                          const ViewArea& views, ActionRegistry& actions,
                                                          QWidget& window,
                                                          const std::function<void(const QString&)>& openSource);

} // namespace milliard
