#pragma once

#include "core/remote/federation/federation.h"
#include "widgets/scripting/script_runner.h"
#include "widgets/session/preferences.h"
#include "widgets/views/view_area.h"

#include "core/remote/archives.h"
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QPushButton>
#include <QSplitter>
#include <QTimer>

namespace milliard {

class ErrandLine;
class QueryEdit;
class QueryForm;
class QueryNotes;
class SchemaBrowser;

/// Browses a TAP service, builds a query, and runs it. It keeps all that while it is closed.
class TapWindow : public QDialog {
public:
    TapWindow(ScriptRunner& runner, Preferences& preferences, const ViewArea& views, QWidget* parent);

    void present();
    void useService(const remote::Service& found);

private:
    QLayout* makeHead();
    QLayout* makeFoot();
    void listServices();
    /// The one in the box. Throws Error.
    remote::Node service() const;
    /// The two share their room, which the other gives up unless it is busy.
    ErrandLine& inFront(ErrandLine* line);
    /// Whatever it fails with is said in the window.
    void attempt(const std::function<void()>& act);

    void showTables(const std::string& url, const std::vector<remote::ArchiveTable>& tables);
    void listTables();
    void listColumns();
    void lookUpName();
    /// A query that the user has changed is replaced only if `isAskedFor`.
    void writeQuery(bool isAskedFor);
    void checkQuery();
    void run();

    ScriptRunner& m_runner;
    Preferences& m_preferences;
    /// For each item of the box.
    std::vector<remote::Node> m_services;
    /// Those that were chosen in the registry.
    std::vector<remote::Node> m_registered;
    /// The address whose tables are listed, and its own functions.
    std::string m_listed;
    std::vector<std::string> m_functions;
    /// The table whose columns are listed or on their way.
    std::string m_table;
    QString m_written;

    QComboBox* m_service = new QComboBox;
    SchemaBrowser* m_browser;
    QueryForm* m_form;
    QueryEdit* m_edit;
    QueryNotes* m_notes;
    QSplitter* m_texts = new QSplitter;
    QCheckBox* m_isJob = new QCheckBox("As a &job");
    QLineEdit* m_rowLimit = new QLineEdit;
    QPushButton* m_write;
    QPushButton* m_run;
    ErrandLine* m_browsing;
    ErrandLine* m_running;
    QTimer m_pause;
};

} // namespace milliard
