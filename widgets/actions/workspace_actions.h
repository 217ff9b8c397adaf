#pragma once

#include "widgets/panels/banners.h"
#include "widgets/scripting/autosave.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/preferences.h"

namespace milliard {

/// Coming back: workspaces, scripts, and recovery after a crash.
class WorkspaceActions : public QObject {
public:
    WorkspaceActions(ScriptRunner& runner, Preferences& preferences, ActionRegistry& actions, QWidget& window);

    void open(const QString& file);
    /// Offers what a crash has left. Its owner is whoever lays it out.
    Banner* recoveryBar() const { return m_recovery; }
    /// If edits are unsaved it asks, returns false, and closes the window itself once that is settled.
    bool mayClose();

private:
    void adopt(const QString& file);
    void offerRecovery();
    void save(const QString& file);
    void runScript(const QString& file);
    QString suggested(const QString& suffix) const;
    /// Calls `proceed` once no edits are unsaved, or the user gives them up.
    void settleEdits(const std::function<void()>& proceed);

    ScriptRunner& m_runner;
    Session& m_session;
    Preferences& m_preferences;
    QWidget& m_window;
    Autosave m_autosave;
    Banner* m_recovery;
    QString m_abandoned;
    /// What Save Workspace writes to; empty until there is such a file.
    QString m_file;
    bool m_isLeaving = false;
};

} // namespace milliard
