#pragma once

#include "widgets/session/preferences.h"

#include <QWidget>

// Small dialogs about how archives are reached.
namespace milliard {

/// The secret stays in memory, so this is no command of a script.
void askToSignIn(const QString& address, QWidget* parent);

void askForNodes(Preferences& preferences, QWidget* parent);

void askForUrl(const std::function<void(const QString&)>& open, QWidget* parent);

} // namespace milliard
