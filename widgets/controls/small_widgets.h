#pragma once

#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace milliard {

QToolButton* iconButton(QAction* action);
QToolButton* iconButton(const QString& icon, const QString& name, std::function<void()> onClick);

/// Enter in a dialog does not press it.
QPushButton* plainButton(const QString& text, const std::function<void()>& onClick);

/// It never takes its text for HTML.
QLabel* plainLabel(const QString& text = {});
QLabel* faintLabel(const QString& text = {});

} // namespace milliard
