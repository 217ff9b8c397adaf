#pragma once

#include "widgets/scripting/script_runner.h"

#include <QWidget>

namespace milliard {

// Dialogs that change the current table, or how it is shown. None of them blocks.

void askForTitle(ScriptRunner& runner, QWidget* parent);
void askForShownColumns(ScriptRunner& runner, QWidget* parent);
void askForFormat(ScriptRunner& runner, QWidget* parent);
void askForLabels(ScriptRunner& runner, QWidget* parent);
void askToSetColumn(ScriptRunner& runner, QWidget* parent);
/// `entry` is empty for a new keyword.
void askForKeyword(ScriptRunner& runner, const HeaderEntry& entry, QWidget* parent);

} // namespace milliard
