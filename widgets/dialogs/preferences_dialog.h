#pragma once

#include "widgets/session/preferences.h"
#include "widgets/session/tasks.h"

#include <QDialog>

class QLabel;
class QPushButton;

namespace milliard {

/// The budgets for memory and disk, and what the cache holds. Changes take effect at once.
class PreferencesDialog : public QDialog {
public:
    /// `tasks` outlives it, so that it can close while files are being deleted.
    PreferencesDialog(Engine& engine, Preferences& preferences, Tasks& tasks, QWidget* parent);

private:
    /// Deleting large files takes a while, so this does `work` away from the GUI thread, and then shows the size.
    void changeCache(const QString& label, std::function<void()> work);

    QLabel* m_size;
    QPushButton* m_clear;
    Tasks& m_tasks;
};

} // namespace milliard
