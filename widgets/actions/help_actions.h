#pragma once

#include "widgets/session/action_registry.h"

namespace milliard {

void addHelpActions(ActionRegistry& actions, QWidget& window);

} // namespace milliard
