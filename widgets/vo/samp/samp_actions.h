#pragma once

#include "widgets/session/action_registry.h"
#include "widgets/vo/samp/samp_relay.h"

namespace milliard {

void addSampActions(ScriptRunner& runner, SampRelay& relay, ActionRegistry& actions, QWidget& window);

/// For the status bar: it names the other programs while Milliard is connected.
QWidget* sampIndicator(SampRelay& relay);

} // namespace milliard
