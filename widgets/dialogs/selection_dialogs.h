#pragma once

#include "widgets/scripting/script_runner.h"

#include <QWidget>

namespace milliard {

// Dialogs that select rows of the current table. None of them blocks.

void askForCone(ScriptRunner& runner, QWidget* parent);
void askForOutliers(ScriptRunner& runner, QWidget* parent);
void askForIds(ScriptRunner& runner, QWidget* parent);

} // namespace milliard
