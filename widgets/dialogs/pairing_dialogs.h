#pragma once

#include "widgets/scripting/script_runner.h"

#include <QWidget>

namespace milliard {

// Dialogs that pair the current table's rows with another's. None of them blocks.

void askToJoin(ScriptRunner& runner, QWidget* parent);
void askToMatch(ScriptRunner& runner, QWidget* parent);

} // namespace milliard
