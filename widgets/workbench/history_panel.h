#pragma once

#include "widgets/session/action_registry.h"
#include "widgets/workbench/console.h"

#include <QListWidget>
#include <QTimer>

namespace milliard {

/// Every action as a line of the command language, beside the console.
class HistoryPanel : public QWidget {
public:
    HistoryPanel(ScriptRunner& runner, const ActionRegistry& actions);

protected:
    void showEvent(QShowEvent* /*event*/) override { list(); }

private:
    void list();
    void stepToChosen();
    QString chosenLines() const;

    Session& m_session;
    QListWidget* m_list = new QListWidget;
    QTimer m_soon;
};

} // namespace milliard
