#pragma once

#include "widgets/hints/check/checker.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/tasks.h"

#include <QLabel>
#include <QToolButton>
#include <QTreeWidget>

namespace milliard {

/// What is amiss in the current table, with a click to select each finding or to make a sentinel null.
class CheckPanel : public QWidget {
    Q_OBJECT

public:
    /// Adds the actions "analyse.check" and "analyse.nullify".
    CheckPanel(Session& session, ActionRegistry& actions);

    /// For the row of tabs, which takes it over. It tells how many findings there are, or offers to look for them.
    QWidget* offer() const { return m_offer; }

signals:
    /// It wants to be shown.
    void needed();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    void fillList();
    /// Null for a remark, and for no item.
    const checking::Finding* findingAt(const QTreeWidgetItem* item) const;
    void select(const checking::Finding* finding);
    void nullify(std::span<const checking::Finding> findings);

    Session& m_session;
    ActionRegistry& m_actions;
    Checker* m_checker;
    Tasks m_tasks{m_session};
    std::shared_ptr<const checking::Findings> m_shown;
    bool m_canNullify = false;
    QToolButton* m_offer;
    QToolButton* m_start = nullptr;
    QToolButton* m_nullifyAll = nullptr;
    QLabel* m_status;
    QTreeWidget* m_list = new QTreeWidget;
};

} // namespace milliard
