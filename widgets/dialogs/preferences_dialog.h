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
    PreferencesDialog(Session& session, Preferences& preferences, QWidget* parent);

private:
    /// Deleting large files takes a while, so this does `work` away from the GUI thread, and then shows the size.
    void changeCache(const QString& label, std::function<void()> work);

    QLabel* m_size;
    QPushButton* m_clear;
    Tasks m_tasks;
};

} // namespace milliard
