#include "widgets/workbench/cuts_panel.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"

#include <QBoxLayout>

namespace milliard {

CutsPanel::CutsPanel(Session& session, const ActionRegistry& actions)
    : FollowingPanel(session), m_list(new ReportList(session, "Cut flow")) {
    QToolButton* refine = iconButton(actions["select.refine"]);
    refine->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    QLabel* hint = faintLabel("adds a cut within the current selection. Draw it, or type it under Selections.");
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* tools = new QHBoxLayout;
    tools->addWidget(refine);
    tools->addWidget(hint, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(tools);
    column->addWidget(m_list, 1);
    connect(m_list, &ReportList::filled, this, &CutsPanel::showSwitches);
    connect(m_list, &QTreeWidget::itemChanged, this, [&session](const QTreeWidgetItem* item) {
        session.run(
            commands::switchCut(session.table()->id, item->text(0).toStdString(), item->checkState(0) == Qt::Checked));
    });
    connect(m_list, &QTreeWidget::itemDoubleClicked, this,
            [&session](const QTreeWidgetItem* item) { session.setSelection(item->text(0).toStdString()); });
}

void CutsPanel::follow(const TableState& table) {
    if (session().selection() == nullptr) {
        m_list->showInstead("There is no selection yet.");
        return;
    }
    std::string names;
    for (const NamedSelection* named : chainOf(table, session().selection()->name)) {
        names += scriptWord(named->name) + scriptFlag(named->isApplied, "on") +
                 scriptWord(named->selection.condition().text());
    }
    m_list->showReport([&] { return cutFlowReport(table, session().selection()->name); }, names);
}

void CutsPanel::showSwitches() {
    const QSignalBlocker quiet(m_list);
    for (int row = 0; session().table() != nullptr && row < m_list->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = m_list->topLevelItem(row);
        if (const NamedSelection* named = session().table()->findSelection(item->text(0).toStdString())) {
            item->setIcon(0, colourDot(QColor(named->colour)));
            if (!named->isGuest) {
                item->setCheckState(0, named->isApplied ? Qt::Checked : Qt::Unchecked);
            }
        }
    }
    m_list->resizeColumnToContents(0);
}

} // namespace milliard
