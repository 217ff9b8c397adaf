#pragma once

#include "core/formats/formats.h"

#include <QFileDialog>
#include <QWidget>

// None of these blocks. Each calls its function only if the user accepts.
namespace milliard {

void askForFilesToOpen(QWidget* parent, const QString& folder, std::function<void(const QStringList&)> open);
void askForFolderToOpen(QWidget* parent, const QString& folder, std::function<void(const QString&)> open);

/// It asks before it gives a file to save that exists.
void askForFile(QWidget* parent, const QString& title, QFileDialog::AcceptMode mode, const QString& suggested,
                const FormatInfo& format, std::function<void(const QString&)> use);
/// It does not ask about a file that exists.
void askForFileToWrite(QWidget* parent, const QString& suggested, const FormatInfo& format,
                       std::function<void(const QString&)> choose);

} // namespace milliard
