#include "widgets/panels/selections_panel.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/look/wording.h"
#include "widgets/panels/panel_list.h"

#include <QBoxLayout>
#include <QColorDialog>

namespace milliard {
namespace {

/// One for each selection.
std::vector<Query> countsOf(const TableState& table) {
    std::vector<Query> queries;
    for (const Expression& rows : table.whereInEach()) {
        queries.push_back({table.table, rows, SummaryRequest(), true});
    }
    return queries;
}

/// The list measures all of its rows whenever it hears of a change, so it hears only once.
void changeEachItem(QTreeWidget& list, const std::function<void(int, QTreeWidgetItem*)>& change) {
    const QSignalBlocker noEdits(list);
    QAbstractItemModel* model = list.model();
    QSignalBlocker quiet(model);
    for (int index = 0; index < list.topLevelItemCount(); ++index) {
        change(index, list.topLevelItem(index));
    }
    quiet.unblock();
    if (model->rowCount() > 0) {
        emit model->dataChanged(model->index(0, 0), model->index(model->rowCount() - 1, model->columnCount() - 1));
    }
}

} // namespace

SelectionsPanel::SelectionsPanel(Session& session, ActionRegistry& actions)
    : m_session(session),
      m_definition(new ExpressionEdit(
          session, "The selection's definition", [&session](const std::optional<Expression>& condition) {
              session.document().run(session.select(condition ? Selection(*condition) : Selection(), Combine::Replace,
                                                    "Define Selection"));
          })) {
    addActions(actions);
    dressAsPanelList(*m_list, "Selections", 3);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    m_definition->setPlaceholderText("Type a condition to select");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_list, 1);
    column->addWidget(m_definition);

    connect(m_definition, &ExpressionEdit::finished, m_list, qOverload<>(&QWidget::setFocus));
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item != nullptr) {
            m_session.setSelection(m_listed[m_list->indexOfTopLevelItem(item)]);
        }
    });
    connect(m_list, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem*, int place) {
        if (place == Switch) {
            toggleVisible();
        }
    });
    connect(m_list, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item, int place) {
        place == Switch ? toggleVisible() : m_list->editItem(item, Name);
    });
    connect(m_list, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        m_session.run(commands::renameSelection(m_session.table()->id, m_listed[m_list->indexOfTopLevelItem(item)],
                                                item->text(Name).trimmed().toStdString()));
    });
    connect(&session, &Session::changed, this, &SelectionsPanel::followSession);
}

void SelectionsPanel::addActions(ActionRegistry& actions) {
    const auto hasSelection = [this] { return m_session.selection() != nullptr; };
    const auto define = [this] {
        parentWidget()->show();
        m_definition->setFocus();
        m_definition->selectAll();
    };
    const auto rename = [this] {
        parentWidget()->show();
        m_list->editItem(m_list->currentItem(), Name);
    };
    actions.add({"select.expression", "By E&xpression…", {}, "Ctrl+L", define, [this] {
                     return m_session.table() != nullptr;
                 }});
    actions.add({"select.rename", "Re&name Selection", {}, "F2", rename, hasSelection});
    actions.add({"select.colour", "Selection's Col&our…", {}, {}, [this] { chooseColour(); }, hasSelection});
    actions.add({"select.visible",
                 "S&how Selection",
                 {},
                 "H",
                 [this] { toggleVisible(); },
                 hasSelection,
                 [this] { return m_session.selection()->isVisible; }});
}

void SelectionsPanel::addButtons(const ActionRegistry& actions) {
    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    for (const char* id : {"select.new", "select.refine", "select.invert", "select.keep", "select.remove"}) {
        row->addWidget(iconButton(actions[id]));
    }
    row->addStretch();
    QToolButton* exporting = iconButton(actions["file.export-selection"]);
    exporting->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    row->addWidget(exporting);
    static_cast<QBoxLayout*>(layout())->addLayout(row);

    auto* menu = new QMenu(this);
    actions.fill(*menu, {"select.rename", "select.colour", "select.visible", "-", "select.refine", "select.invert",
                         "select.keep", "file.export-selection", "select.copy-adql", "select.copy-numpy", "-",
                         "select.new", "select.remove"});
    connect(m_list, &QWidget::customContextMenuRequested, menu,
            [this, menu](QPoint place) { menu->popup(m_list->mapToGlobal(place)); });
}

void SelectionsPanel::toggleVisible() {
    const NamedSelection& named = *m_session.selection();
    m_session.run(commands::styleSelection(m_session.table()->id, named.name, named.colour, !named.isVisible));
}

void SelectionsPanel::chooseColour() {
    auto* dialog = new QColorDialog(QColor(m_session.selection()->colour), this);
    dialog->setWindowTitle("Colour of " + qt(m_session.selection()->name));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this,
            [this, table = m_session.table()->id, name = m_session.selection()->name](const QColor& colour) {
                m_session.run(commands::styleSelection(table, name, colour.rgb() & RGB_MASK, true));
            });
    dialog->open();
}

void SelectionsPanel::followSession() {
    const QSignalBlocker blocker(m_list);
    const TableState* table = m_session.table();
    const NamedSelection* current = m_session.selection();
    m_definition->showExpression(current != nullptr && !current->selection.isBlank()
                                     ? std::optional(current->selection.condition())
                                     : std::nullopt);

    // Items are changed in place, since a click on one of them may be what brought us here.
    m_listed.resize(table != nullptr ? table->selections.size() : 0);
    while (m_list->topLevelItemCount() > std::ssize(m_listed)) {
        delete m_list->topLevelItem(m_list->topLevelItemCount() - 1);
    }
    while (m_list->topLevelItemCount() < std::ssize(m_listed)) {
        m_list->addTopLevelItem(new QTreeWidgetItem);
    }
    changeEachItem(*m_list, [&](int index, QTreeWidgetItem* item) {
        const NamedSelection& named = table->selections[index];
        m_listed[index] = named.name;
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setText(Name, qt(named.name));
        item->setIcon(Name, colourDot(QColor(named.colour)));
        QFont font = m_list->font();
        font.setItalic(named.isGuest);
        font.setStrikeOut(!named.isApplied);
        item->setFont(Name, font);
        item->setToolTip(
            Name,
            plainToolTip(qt(named.name + (named.isGuest ? ": the rows whose partners are selected in a linked table"
                                          : named.refines.empty() ? ""
                                                                  : ", within " + named.refines))));
        item->setTextAlignment(Count, Qt::AlignRight | Qt::AlignVCenter);
        item->setIcon(Switch, themedIcon(named.isVisible ? "eye" : "eye-off"));
        item->setToolTip(Switch, named.isVisible ? "Hide (H)" : "Show (H)");
        if (&named == current) {
            m_list->setCurrentItem(item);
        }
    });
    if (table == nullptr) {
        m_asker.stop();
        return;
    }
    askForCounts(*table);
    showCounts();
}

void SelectionsPanel::askForCounts(const TableState& table) {
    std::vector<Query> queries = countsOf(table);
    std::vector<Digest> keys(queries.size());
    std::ranges::transform(queries, keys.begin(), &Query::key);
    m_asker.ask(std::move(queries), [this, keys](const Answers& answers) {
        m_counts.clear();
        m_latestCounts.clear();
        for (std::size_t index = 0; index < answers.each.size(); ++index) {
            const Answer& answer = answers.each[index];
            m_counts[keys[index]] = (answer.isFinal() ? "" : "≈ ") + countText(answer.as<Summary>()->rows);
            m_latestCounts << "≈ " + countText(answer.as<Summary>()->rows);
        }
        showCounts();
    });
}

void SelectionsPanel::showCounts() {
    const std::vector<Query> queries = countsOf(*m_session.table());
    changeEachItem(*m_list, [&](int index, QTreeWidgetItem* item) {
        const auto count = m_counts.find(queries[index].key());
        // During a drag every answer is a step behind, and the last one says more than dots would.
        const QString latest =
            m_session.document().isProvisional() && index < m_latestCounts.size() ? m_latestCounts[index] : "…";
        item->setText(Count, count == m_counts.end() ? latest : count->second);
    });
}

} // namespace milliard
