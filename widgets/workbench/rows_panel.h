#pragma once

#include "widgets/session/action_registry.h"
#include "widgets/workbench/sheet.h"

#include <QLabel>

namespace milliard {

/// The sheet, under its tools.
class RowsPanel : public QWidget {
    Q_OBJECT

public:
    /// The actions of the Table menu must exist.
    RowsPanel(ScriptRunner& runner, ActionRegistry& actions);

signals:
    /// One of its actions needs it in view.
    void needed();

private:
    void addActions(ActionRegistry& actions);
    void showColumn(const QString& name);
    void goToRow();
    void find();
    void followSheet();

    ScriptRunner& m_runner;
    Session& m_session;
    Sheet* m_sheet;
    QLineEdit* m_row = new QLineEdit;
    QLineEdit* m_sought = new QLineEdit;
    QLabel* m_total;
    Asker m_finder{m_session, "Finding"};
};

} // namespace milliard
