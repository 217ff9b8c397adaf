#pragma once

#include "widgets/scripting/script_runner.h"

#include <QWidget>

namespace milliard {

// Dialogs that make a table by sorting or grouping the current one. None of them blocks.

void askToSort(ScriptRunner& runner, QWidget* parent);
void askToGroup(ScriptRunner& runner, QWidget* parent);

} // namespace milliard
