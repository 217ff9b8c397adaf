#pragma once

#include <QLabel>
#include <QToolButton>

namespace milliard {

QToolButton* iconButton(QAction* action);
QToolButton* iconButton(const QString& icon, const QString& name, std::function<void()> onClick);

/// It never takes its text for HTML.
QLabel* plainLabel(const QString& text = {});
QLabel* faintLabel(const QString& text = {});

} // namespace milliard
