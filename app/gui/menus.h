#pragma once

#include "widgets/actions/file_actions.h"

#include <QMainWindow>

// Where each action stands in the window.
namespace milliard {

/// Returns the menu for a right-click on a view.
QMenu* buildMenus(QMainWindow& window, const ActionRegistry& actions, FileActions& files);
void buildToolBar(QMainWindow& window, const ActionRegistry& actions);

} // namespace milliard
