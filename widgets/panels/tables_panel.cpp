#include "widgets/panels/tables_panel.h"

#include "widgets/look/icons.h"
#include "widgets/look/wording.h"
#include "widgets/panels/panel_list.h"

namespace milliard {
namespace {

void describe(QTreeWidgetItem* item, const TableState& table, bool isEdited) {
    item->setText(0, (isEdited ? "• " : "") + qt(table.title));
    item->setText(1, countText(table.info().rows));
    item->setIcon(0, themedIcon(!table.warnings.empty() ? "warning" : table.isUnlocked ? "unlock" : "table"));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    QStringList about{QString("%1 (table %2)").arg(qt(table.title), QString::number(static_cast<int>(table.id))),
                      isEdited ? "It has unsaved edits." : "", qt(table.table->source()), qt(table.info().description)};
    std::ranges::transform(table.warnings, std::back_inserter(about), sentence);
    about.removeAll(QString());
    item->setToolTip(0, plainToolTip(about.join('\n')));
}

} // namespace

TablesPanel::TablesPanel(Session& session) : m_session(session) {
    dressAsPanelList(*this, "Tables", 2);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item != nullptr) {
            m_session.setTable(m_listed[indexOfTopLevelItem(item)]);
        }
    });
    connect(&session, &Session::changed, this, &TablesPanel::followSession);
}

void TablesPanel::followSession() {
    if (m_session.document().isProvisional()) {
        return;
    }
    const QSignalBlocker blocker(this);
    const std::vector<TableState>& tables = m_session.workspace().tables;
    if (!std::ranges::equal(tables, m_listed, {}, &TableState::id)) {
        clear();
        m_listed.clear();
        for (const TableState& table : tables) {
            m_listed.push_back(table.id);
            addTopLevelItem(new QTreeWidgetItem);
        }
    }
    for (int index = 0; index < topLevelItemCount(); ++index) {
        describe(topLevelItem(index), tables[index], m_session.document().hasUnsavedEdits(tables[index]));
    }
    constexpr int mostRowsShown = 6;
    setFixedHeight(std::max(sizeHintForRow(0), 0) * std::min(topLevelItemCount(), mostRowsShown) + 4);
    if (m_session.table() != nullptr) {
        setCurrentItem(topLevelItem(static_cast<int>(m_session.table() - tables.data())));
    }
}

} // namespace milliard
