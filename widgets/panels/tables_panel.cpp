#include "widgets/panels/tables_panel.h"

#include "widgets/look/icons.h"
#include "widgets/look/wording.h"
#include "widgets/panels/panel_list.h"

namespace milliard {
namespace {

QTreeWidgetItem* itemFor(const TableState& table) {
    auto* item = new QTreeWidgetItem({qt(table.title), countText(table.info().rows)});
    item->setIcon(0, themedIcon(table.warnings.empty() ? "table" : "warning"));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    QStringList about{qt(table.table->source()), qt(table.info().description)};
    std::ranges::transform(table.warnings, std::back_inserter(about), sentence);
    about.removeAll(QString());
    item->setToolTip(0, plainToolTip(about.join('\n')));
    return item;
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
    const QSignalBlocker blocker(this);
    const std::vector<TableState>& tables = m_session.workspace().tables;
    if (!std::ranges::equal(tables, m_listed, {}, &TableState::id)) {
        clear();
        m_listed.clear();
        for (const TableState& table : tables) {
            m_listed.push_back(table.id);
            addTopLevelItem(itemFor(table));
        }
        constexpr int mostRowsShown = 6;
        setFixedHeight(std::max(sizeHintForRow(0), 0) * std::min(topLevelItemCount(), mostRowsShown) + 4);
    }
    if (m_session.table() != nullptr) {
        setCurrentItem(topLevelItem(static_cast<int>(m_session.table() - tables.data())));
    }
}

} // namespace milliard
