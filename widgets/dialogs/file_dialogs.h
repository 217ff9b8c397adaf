#pragma once

#include <QWidget>

namespace milliard {

// Both return at once, and call back unless the user cancels.
void askForFilesToOpen(QWidget* parent, const QString& folder, std::function<void(const QStringList&)> open);
/// The user has agreed to replace the file, if it exists.
void askForFileToWrite(QWidget* parent, const QString& title, const QString& stem,
                       std::function<void(const QString&)> write);

} // namespace milliard
