#pragma once

#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/preferences.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QSplitter;

namespace milliard {

class QueryEdit;
class QueryNotes;

/// Where ADQL is written, checked as it is typed, and run. Earlier queries stand beside it.
class QueryPanel : public QWidget {
public:
    QueryPanel(ScriptRunner& runner, Preferences& preferences, ActionRegistry& actions);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Returns whether the query can run. An unfinished one is no fault unless it `mustBeWhole`.
    bool check(bool mustBeWhole);
    void run();
    void say(const QString& message, bool isFault);

    ScriptRunner& m_runner;
    Preferences& m_preferences;
    QueryEdit* m_edit;
    QLabel* m_message;
    QueryNotes* m_notes;
    QSplitter* m_halves;
    QTimer m_pause;
    /// What the last run came to, which stands until the text changes.
    bool m_showsOutcome = false;
};

} // namespace milliard
