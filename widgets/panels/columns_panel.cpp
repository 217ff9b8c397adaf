#include "widgets/panels/columns_panel.h"

#include "core/document/first_views.h"
#include "widgets/controls/column_drag.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/panels/panel_list.h"

#include <QCoreApplication>
#include <QFormLayout>
#include <QKeyEvent>

namespace milliard {
namespace {

constexpr int searchTextRole = Qt::UserRole;

class ColumnList : public QTreeWidget {
protected:
    QMimeData* mimeData(const QList<QTreeWidgetItem*>& items) const override {
        return columnMimeData(items.front()->text(0).toStdString());
    }
};

QTreeWidgetItem* itemFor(const ColumnInfo& column) {
    auto* item = new QTreeWidgetItem({qt(column.name)});
    item->setData(0, ColumnPainter::unitRole, unitText(column.unit));
    item->setDisabled(!column.isReadable());
    QStringList about{titleOf(column) + ": " + qt(column.typeName()), qt(column.description), qt(column.ucd),
                      qt(column.unreadableBecause)};
    about.removeAll(QString());
    item->setToolTip(0, plainToolTip(about.join('\n')));
    item->setData(0, searchTextRole, qt(column.name + ' ' + column.unit + ' ' + column.ucd + ' ' + column.description));
    return item;
}

} // namespace

ColumnsPanel::ColumnsPanel(Session& session, ActionRegistry& actions)
    : m_session(session), m_list(new ColumnList), m_painter(new ColumnPainter(session, *m_list)), m_form(makeForm()) {
    addActions(actions);
    m_search->setPlaceholderText("Search (Ctrl+K)");
    m_search->setAccessibleName("Search the columns");
    m_search->setClearButtonEnabled(true);
    m_search->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    dressAsPanelList(*m_list, "Columns", 1);
    m_list->setItemDelegate(m_painter);
    m_search->installEventFilter(this);
    m_name->installEventFilter(this);
    m_list->setDragDropMode(QAbstractItemView::DragOnly);
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);

    auto* top = new QHBoxLayout;
    top->setSpacing(2);
    top->addWidget(m_search);
    top->addWidget(iconButton(actions["table.new-column"]));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(top);
    column->addWidget(m_form);
    column->addWidget(m_list, 1);
    m_form->hide();

    auto* menu = new QMenu(this);
    actions.fill(*menu, {"table.plot-column", "table.show-column", "-", "table.format", "table.labels", "-",
                         "table.new-column", "table.edit-column", "table.remove-column"});
    connect(m_list, &QWidget::customContextMenuRequested, menu,
            [this, menu](QPoint place) { menu->popup(m_list->mapToGlobal(place)); });
    connect(m_list, &QTreeWidget::itemDoubleClicked, this, &ColumnsPanel::plotChosen);
    connect(m_list, &QTreeWidget::currentItemChanged, &actions, [this, &actions](const QTreeWidgetItem* item) {
        if (item != nullptr) {
            m_session.setColumn(chosenName());
        }
        actions.update();
    });
    connect(m_search, &QLineEdit::textChanged, this, &ColumnsPanel::applySearch);
    connect(&session, &Session::changed, this, &ColumnsPanel::followSession);
}

void ColumnsPanel::addActions(ActionRegistry& actions) {
    const auto isVirtual = [this] { return chosenVirtualColumn() != nullptr; };
    actions.add({"table.new-column", "&New Column…", "function", "Ctrl+Shift+C", [this] { openForm(nullptr); },
                 [this] { return m_session.table() != nullptr; }});
    actions.add({"table.edit-column", "&Edit Column…", {}, {}, [this] { openForm(chosenVirtualColumn()); }, isVirtual});
    actions.add({"table.remove-column",
                 "&Remove Column",
                 {},
                 {},
                 [this] { m_session.run(commands::removeColumn(m_session.table()->id, chosenName())); },
                 isVirtual});
    actions.add({"table.find-column", "&Find Column", "search", "Ctrl+K",
                 [this] {
                     parentWidget()->show();
                     m_search->setFocus();
                     m_search->selectAll();
                 },
                 [this] { return m_session.table() != nullptr; }});
    actions.add({"table.show-column",
                 "Sho&w Column's Values",
                 {},
                 {},
                 [this] { emit m_session.columnSought(qt(chosenName())); },
                 [this] { return !chosenName().empty(); }});
    actions.add({"table.plot-column",
                 "&Histogram of Column",
                 "add-histogram",
                 {},
                 [this] { plotChosen(); },
                 [this] { return !chosenName().empty(); }});
}

QWidget* ColumnsPanel::makeForm() {
    m_formula = new ExpressionEdit(
        m_session, "The new column's expression", [this](const std::optional<Expression>& expression) {
            if (expression) {
                const Definition column{m_name->text().trimmed().toStdString(), *expression};
                m_session.document().run(commands::defineColumn(m_session.table()->id, column, m_edited));
            }
        });
    m_formula->setPlaceholderText("expression, then Enter");
    m_name->setAccessibleName("The new column's name");
    auto* form = new QWidget;
    auto* rows = new QFormLayout(form);
    rows->setContentsMargins(4, 0, 0, 0);
    rows->setSpacing(4);
    rows->addRow("Name", m_name);
    rows->addRow("=", m_formula);
    connect(m_name, &QLineEdit::returnPressed, m_formula, qOverload<>(&QWidget::setFocus));
    connect(m_formula, &ExpressionEdit::finished, this, [this] {
        m_list->setFocus();
        m_form->hide();
    });
    return form;
}

void ColumnsPanel::openForm(const Definition* column) {
    m_edited = column != nullptr ? column->name : "";
    m_name->setText(qt(column != nullptr ? column->name : m_session.table()->unusedName("column")));
    m_formula->showExpression(column != nullptr ? std::optional(column->expression) : std::nullopt);
    parentWidget()->show();
    m_form->show();
    m_name->selectAll();
    m_name->setFocus();
}

std::string ColumnsPanel::chosenName() const {
    return m_session.table() != nullptr && m_list->currentItem() != nullptr
               ? m_list->currentItem()->text(0).toStdString()
               : "";
}

const Definition* ColumnsPanel::chosenVirtualColumn() const {
    const auto found = std::ranges::find(m_listedDefinitions, chosenName(), &Definition::name);
    return found == m_listedDefinitions.end() ? nullptr : &*found;
}

void ColumnsPanel::plotChosen() {
    m_session.attempt([this] {
        ViewSettings view = histogramView(m_session.table()->scope(), Expression::named(chosenName()));
        view.table = m_session.table()->id;
        m_session.document().run(commands::addView(view));
    });
}

void ColumnsPanel::followSession() {
    const TableState* table = m_session.table();
    const TableState none;
    const TableState& shown = table != nullptr ? *table : none;
    if (shown.stored == m_listedTable && shown.virtualColumns == m_listedDefinitions) {
        return;
    }
    if (std::exchange(m_listedTable, shown.stored) != shown.stored) {
        m_form->hide();
    }
    m_listedDefinitions = shown.virtualColumns;
    m_list->clear();
    m_painter->forget();
    if (table == nullptr) {
        return;
    }
    // Virtual columns come first, where a new one is seen even in a wide table.
    QList<QTreeWidgetItem*> items;
    for (const Definition& column : table->virtualColumns) {
        items << itemFor(table->scope().describe(Expression::named(column.name)));
        items.back()->setIcon(0, themedIcon("function"));
    }
    std::ranges::transform(table->info().columns, std::back_inserter(items), itemFor);
    m_list->addTopLevelItems(items);

    applySearch();
}

void ColumnsPanel::applySearch() {
    const QString sought = m_search->text().trimmed();
    QTreeWidgetItem* best = nullptr;
    const auto rank = [&](const QTreeWidgetItem* item) {
        return (item->text(0).compare(sought, Qt::CaseInsensitive) == 0 ? 1 : 0) +
               (item->text(0).contains(sought, Qt::CaseInsensitive) ? 1 : 0);
    };
    for (int index = 0; index < m_list->topLevelItemCount(); ++index) {
        QTreeWidgetItem* item = m_list->topLevelItem(index);
        item->setHidden(!hasAllWords(item->data(0, searchTextRole).toString(), sought));
        best = !item->isHidden() && !item->isDisabled() && (best == nullptr || rank(item) > rank(best)) ? item : best;
    }
    if (!sought.isEmpty()) {
        m_list->setCurrentItem(best);
    }
}

bool ColumnsPanel::eventFilter(QObject* box, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (box == m_name) {
        if (key == Qt::Key_Escape) {
            emit m_formula->finished();
        }
        return false;
    }
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        return QCoreApplication::sendEvent(m_list, event);
    }
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && !chosenName().empty()) {
        emit m_session.columnSought(qt(chosenName()));
    }
    if (key == Qt::Key_Escape) {
        m_search->clear();
        m_list->setFocus();
    }
    return false;
}

} // namespace milliard
