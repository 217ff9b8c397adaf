#pragma once

#include "core/engine/queried_rows.h"
#include "core/formats/source.h"
#include "core/scan/executor.h"
#include "widgets/actions/workspace_actions.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/followers.h"
#include "widgets/session/preferences.h"
#include "widgets/session/tasks.h"

#include <QDir>

#include <set>

namespace milliard {

/// Opens, exports and closes tables, in the background.
class FileActions : public QObject {
public:
    FileActions(ScriptRunner& runner, WorkspaceActions& workspaces, Preferences& preferences, ActionRegistry& actions,
                QWidget& window);

    /// A table, or a workspace.
    void open(const QString& source);
    void openDemo();
    /// Text files that are opened from now on are followed.
    void followAll() { m_followsAll = true; }

    /// Keeps `menu` filled with the recent files.
    void listRecentIn(QMenu& menu);

private:
    /// Blocks. Its sequel adds the table to the document.
    Tasks::Sequel prepare(const Engine::Opened& opened, const QString& title, const Progress& progress);
    /// A text file that fails gets the dialog in which its options are set.
    void openInPlaceOf(const Source& source, std::optional<TableId> old);
    void offer(const Source& source, const std::vector<Engine::Opened>& tables);
    void import(const QString& source);
    void askForOptions(const QString& source, const QString& trouble, std::optional<TableId> old);
    void askForDatabase();
    void askForExport(const std::string& selection);

    QString lastFolder() const;

    ScriptRunner& m_runner;
    WorkspaceActions& m_workspaces;
    Session& m_session;
    const Executor& m_executor;
    Preferences& m_preferences;
    QWidget& m_window;
    std::set<std::string> m_textSources;
    QString m_exportFolder = QDir::currentPath();
    bool m_followsAll = false;
    Followers m_followers{m_session};
    Tasks m_tasks{m_session};
};

} // namespace milliard
