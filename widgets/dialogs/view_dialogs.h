#pragma once

#include "widgets/scripting/script_runner.h"

namespace milliard {

// Dialogs about the current view. None of them blocks.

/// For a new layer, or for the one at that place.
void askForLayer(ScriptRunner& runner, std::optional<int> place, QWidget* parent);
void askForFigure(ScriptRunner& runner, QWidget* parent);
/// `size` is the view's, which sets its bins.
void askForBins(ScriptRunner& runner, QSize size, QWidget* parent);
void askForHealpixMap(ScriptRunner& runner, QWidget* parent);
/// For a new sky view of the current table.
void askForHealpixColumn(ScriptRunner& runner, QWidget* parent);

} // namespace milliard
