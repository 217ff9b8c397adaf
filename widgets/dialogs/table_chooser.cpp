#include "widgets/dialogs/table_chooser.h"

#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QTreeWidget>

namespace milliard {

void chooseTables(QWidget* parent, const QString& fileName, std::vector<Engine::Opened> tables,
                  std::function<void(const Engine::Opened&)> choose) {
    auto* list = new QTreeWidget;
    list->setAccessibleName("The file's tables");
    list->setHeaderLabels({"Table", "Rows", "Columns"});
    list->setRootIsDecorated(false);
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (const Engine::Opened& opened : tables) {
        const TableInfo& info = opened.table->info();
        QStringList names;
        for (const ColumnInfo& column : std::span(info.columns).first(std::min<std::size_t>(info.columns.size(), 6))) {
            names << qt(column.name);
        }
        auto* item =
            new QTreeWidgetItem(list, {qt(info.name), countText(info.rows),
                                       names.join(", ") + (std::ssize(info.columns) > names.size() ? ", …" : "")});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    const auto longest =
        std::ranges::max_element(tables, {}, [](const Engine::Opened& opened) { return opened.table->info().rows; });
    list->setCurrentItem(list->topLevelItem(static_cast<int>(longest - tables.begin())));

    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Tables in " + fileName);
    dialog->resize(620, 320);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(list);
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(list, &QTreeWidget::itemDoubleClicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, list, [list, tables = std::move(tables), choose = std::move(choose)] {
        for (QTreeWidgetItem* item : list->selectedItems()) {
            choose(tables[list->indexOfTopLevelItem(item)]);
        }
    });
    dialog->open();
}

} // namespace milliard
