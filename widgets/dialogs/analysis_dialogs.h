#pragma once

#include "widgets/scripting/script_runner.h"

#include <QWidget>

namespace milliard {

// Dialogs that make a table or a selection from the current table. None of them blocks.

void askToSort(ScriptRunner& runner, QWidget* parent);
void askToGroup(ScriptRunner& runner, QWidget* parent);
void askToJoin(ScriptRunner& runner, QWidget* parent);
void askToMatch(ScriptRunner& runner, QWidget* parent);
void askForCone(ScriptRunner& runner, QWidget* parent);
void askForOutliers(ScriptRunner& runner, QWidget* parent);
void askForIds(ScriptRunner& runner, QWidget* parent);

} // namespace milliard
