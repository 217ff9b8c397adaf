#include "widgets/vo/tap/schema_browser.h"

#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace milliard {
namespace {

constexpr int tablePlaceRole = Qt::UserRole;
/// What a filter looks through.
constexpr int wordsRole = Qt::UserRole + 1;

/// Returns whether anything under `parent` is left.
bool sift(QTreeWidgetItem* parent, const QString& sought) {
    bool hasAny = false;
    for (int place = 0; place < parent->childCount(); ++place) {
        QTreeWidgetItem* item = parent->child(place);
        const bool isShown =
            item->childCount() > 0 ? sift(item, sought) : hasAllWords(item->data(0, wordsRole).toString(), sought);
        if (item->isHidden() == isShown) {
            item->setHidden(!isShown);
        }
        if (item->childCount() > 0 && !sought.isEmpty()) {
            item->setExpanded(true);
        }
        hasAny = hasAny || isShown;
    }
    return hasAny;
}

} // namespace

SchemaBrowser::SchemaBrowser() {
    addList(m_tableFilter, m_tableList, "tables");
    addList(m_columnFilter, m_columnList, "columns");
    setChildrenCollapsible(false);
    setSizes({230, 400});
    m_tableList->setHeaderHidden(true);
    m_columnList->setRootIsDecorated(false);
    m_columnList->setHeaderLabels({"Column", "Type", "Unit", "Description", "UCD"});
    connect(m_tableList, &QTreeWidget::currentItemChanged, this, &SchemaBrowser::tableChanged);
    connect(m_columnList, &QTreeWidget::itemChanged, this, &SchemaBrowser::ticked);
}

void SchemaBrowser::addList(QLineEdit* filter, QTreeWidget* list, const QString& name) {
    filter->setAccessibleName("Find " + name);
    filter->setPlaceholderText("Find " + name);
    filter->setClearButtonEnabled(true);
    list->setAccessibleName("The archive's " + name);
    list->setUniformRowHeights(true);
    list->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    connect(filter, &QLineEdit::textChanged, list,
            [list](const QString& sought) { sift(list->invisibleRootItem(), sought); });
    auto* half = new QWidget;
    auto* column = new QVBoxLayout(half);
    column->setContentsMargins({});
    column->addWidget(filter);
    column->addWidget(list);
    addWidget(half);
}

void SchemaBrowser::showTables(std::vector<remote::ArchiveTable> tables) {
    constexpr std::size_t mostUnfolded = 40;
    m_tableList->clear();
    m_tables = std::move(tables);
    QList<QTreeWidgetItem*> schemas;
    for (int place = 0; place < std::ssize(m_tables); ++place) {
        const remote::ArchiveTable& table = m_tables[static_cast<std::size_t>(place)];
        if (schemas.isEmpty() || schemas.back()->text(0) != qt(table.schema)) {
            schemas << new QTreeWidgetItem(QStringList{qt(table.schema)});
        }
        auto* item = new QTreeWidgetItem(schemas.back(), QStringList{qt(table.name)});
        item->setData(0, tablePlaceRole, place);
        item->setData(0, wordsRole, qt(table.name + " " + table.description));
        item->setToolTip(
            0, plainToolTip(qt(table.description.empty() ? table.name : table.description).simplified().left(600)));
    }
    // The service's own description of itself is seldom what is wanted.
    const auto isOwn = [](const QTreeWidgetItem* schema) { return schema->text(0).toLower() == "tap_schema"; };
    std::ranges::stable_partition(schemas, std::not_fn(isOwn));
    m_tableList->addTopLevelItems(schemas);
    for (QTreeWidgetItem* schema : schemas) {
        schema->setExpanded(m_tables.size() <= mostUnfolded && !isOwn(schema));
    }
    m_tableFilter->clear();
}

void SchemaBrowser::showColumns(const std::vector<remote::ArchiveColumn>& columns) {
    m_columnList->clear();
    QList<QTreeWidgetItem*> items;
    QFont bold = font();
    bold.setBold(true);
    for (const remote::ArchiveColumn& column : columns) {
        const QStringList cells{qt(column.name), qt(column.type), unitText(column.unit),
                                qt(column.description).simplified(), qt(column.ucd)};
        QTreeWidgetItem* item = items.emplace_back(new QTreeWidgetItem(cells));
        item->setCheckState(0, Qt::Unchecked);
        item->setData(0, wordsRole, cells.join(' '));
        item->setFont(0, column.isIndexed ? bold : font());
        item->setToolTip(0, plainToolTip(cells[0] + (column.isIndexed ? " (indexed)\n" : "\n") + cells[3]));
        item->setToolTip(3, plainToolTip(cells[3]));
    }
    m_columnList->addTopLevelItems(items);
    for (int column = 0; column < m_columnList->columnCount(); ++column) {
        m_columnList->resizeColumnToContents(column);
        m_columnList->setColumnWidth(column,
                                     std::min(m_columnList->columnWidth(column) + 8, 16 * fontMetrics().height()));
    }
    m_columnFilter->clear();
}

const remote::ArchiveTable* SchemaBrowser::table() const {
    const QTreeWidgetItem* item = m_tableList->currentItem();
    return item != nullptr && item->parent() != nullptr ? &m_tables.at(item->data(0, tablePlaceRole).toUInt())
                                                        : nullptr;
}

std::vector<std::string> SchemaBrowser::tickedColumns() const {
    std::vector<std::string> names;
    for (int row = 0; row < m_columnList->topLevelItemCount(); ++row) {
        if (const QTreeWidgetItem* item = m_columnList->topLevelItem(row); item->checkState(0) == Qt::Checked) {
            names.push_back(item->text(0).toStdString());
        }
    }
    return names;
}

} // namespace milliard
