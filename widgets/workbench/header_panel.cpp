#include "widgets/workbench/header_panel.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/table_dialogs.h"
#include "widgets/look/icons.h"
#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QSplitter>

namespace milliard {

HeaderPanel::HeaderPanel(ScriptRunner& runner, const ActionRegistry& actions) : FollowingPanel(runner.session()) {
    m_search->setAccessibleName("Search the header");
    m_search->setPlaceholderText("Search names, units, descriptions and keywords");
    m_search->setClearButtonEnabled(true);
    m_search->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    setFocusProxy(m_search);
    auto* tools = new QHBoxLayout;
    tools->setContentsMargins(4, 0, 0, 0);
    tools->addWidget(m_search, 1);
    for (const char* id : {"table.unlock", "table.labels", "table.keyword"}) {
        QToolButton* button = iconButton(actions[id]);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        tools->addWidget(button);
    }
    auto* halves = new QSplitter;
    halves->addWidget(m_columns);
    halves->addWidget(m_keywords);
    halves->setSizes({600, 400});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(tools);
    column->addWidget(halves, 1);

    const auto mayEdit = [this] {
        if (!session().table()->isUnlocked) {
            emit session().informed("The table is read-only. Press Unlock to edit it.");
        }
        return session().table()->isUnlocked;
    };
    connect(m_search, &QLineEdit::textChanged, this, &HeaderPanel::applySearch);
    connect(m_columns, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        session().setColumn(item != nullptr ? item->text(0).toStdString() : "");
    });
    connect(m_columns, &QTreeWidget::itemDoubleClicked, this, [this, &runner, mayEdit] {
        if (mayEdit()) {
            askForLabels(runner, this);
        }
    });
    connect(m_keywords, &QTreeWidget::itemDoubleClicked, this, [this, &runner, mayEdit](QTreeWidgetItem* item) {
        if (mayEdit()) {
            askForKeyword(runner, m_listedTable->info().header.at(m_keywords->indexOfTopLevelItem(item)), this);
        }
    });
}

void HeaderPanel::follow(const TableState& table) {
    if (table.stored == m_listedTable && table.virtualColumns == m_listedDefinitions) {
        return;
    }
    m_listedTable = table.stored;
    m_listedDefinitions = table.virtualColumns;
    std::vector<ColumnInfo> all = table.info().columns;
    for (const Definition& column : table.virtualColumns) {
        all.emplace_back(table.scope().describe(Expression::named(column.name))).description =
            "= " + column.expression.text();
    }
    TextTable columns{{"column", "type", "unit", "UCD", "description"}};
    for (const ColumnInfo& column : all) {
        columns.push_back({column.name, column.fullTypeName(), column.unit, column.ucd,
                           column.isReadable() ? column.description : "cannot be read: " + column.unreadableBecause});
    }
    TextTable keywords{{"keyword", "value", "comment"}};
    for (const HeaderEntry& entry : table.info().header) {
        keywords.push_back({entry.key, entry.value, entry.comment});
    }
    m_columns->showRows(columns, "<<<<<");
    m_keywords->showRows(keywords, "<<<");
    applySearch();
}

void HeaderPanel::applySearch() {
    for (const TextList* list : {m_columns, m_keywords}) {
        for (int row = 0; row < list->topLevelItemCount(); ++row) {
            QString text;
            for (int column = 0; column < list->columnCount(); ++column) {
                text += list->topLevelItem(row)->text(column) + ' ';
            }
            list->topLevelItem(row)->setHidden(!hasAllWords(text, m_search->text()));
        }
    }
}

} // namespace milliard
