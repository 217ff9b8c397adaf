#pragma once

#include "core/scan/executor.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/preferences.h"
#include "widgets/session/tasks.h"

namespace milliard {

/// Opens, exports and closes tables, in the background.
class FileActions : public QObject {
public:
    FileActions(Session& session, const Executor& executor, Preferences& preferences, ActionRegistry& actions,
                QWidget& window);

    void open(const QString& source);
    void openDemo();

    /// Keeps `menu` filled with the recent files.
    void listRecentIn(QMenu& menu);

private:
    /// Blocks. Its sequel adds the table to the document.
    Tasks::Sequel prepare(const Engine::Opened& opened, const QString& title, const Progress& progress);
    void offer(const QString& source, const std::vector<Engine::Opened>& tables);
    void exportRows(const std::optional<NamedSelection>& selection);

    Session& m_session;
    const Executor& m_executor;
    Preferences& m_preferences;
    QWidget& m_window;
    Tasks m_tasks{m_session};
};

} // namespace milliard
