#include "widgets/workbench/rows_panel.h"

#include "core/base/text.h"
#include "core/document/cell_format.h"
#include "core/engine/cell_text.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QMenu>
#include <QRegularExpression>

namespace milliard {

RowsPanel::RowsPanel(ScriptRunner& runner, ActionRegistry& actions)
    : m_runner(runner), m_session(runner.session()), m_sheet(new Sheet(runner)), m_total(faintLabel()) {
    addActions(actions);
    setFocusProxy(m_sheet);
    m_row->setAccessibleName("Go to row");
    m_row->setPlaceholderText("Go to row");
    m_row->setToolTip("Rows are counted from 0 (Ctrl+J)");
    m_sought->setAccessibleName("Find a value");
    m_sought->setToolTip("Goes to this value, or to the next greater one, in the cursor's column (Ctrl+F)");
    m_sought->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    m_total->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* tools = new QHBoxLayout;
    tools->setContentsMargins(4, 0, 0, 0);
    tools->setSpacing(4);
    tools->addWidget(m_row, 2);
    tools->addWidget(m_sought, 3);
    const auto addButtons = [&](const QStringList& ids) {
        for (const QString& id : ids) {
            QToolButton* button = iconButton(actions[id]);
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            tools->addWidget(button);
        }
    };
    addButtons({"rows.selected", "table.columns"});
    tools->addWidget(m_total, 3);
    addButtons({"table.unlock", "rows.append", "table.save"});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(tools);
    column->addWidget(m_sheet, 1);

    auto* menu = new QMenu(this);
    actions.fill(*menu, {"rows.copy", "rows.copy-named", "select.ids", "-", "rows.freeze", "rows.hide", "table.columns",
                         "table.format", "-", "table.set", "table.labels"});
    connect(m_sheet, &QWidget::customContextMenuRequested, menu, [this, menu, &actions](QPoint place) {
        actions.update();
        menu->popup(m_sheet->viewport()->mapToGlobal(place));
    });
    connect(m_sheet, &Sheet::pasteRequested, actions["select.ids"], &QAction::trigger);
    connect(m_sheet, &Sheet::changed, this, &RowsPanel::followSheet);
    connect(m_row, &QLineEdit::returnPressed, this, [this] { m_session.attempt([this] { goToRow(); }); });
    connect(m_sought, &QLineEdit::returnPressed, this, [this] { m_session.attempt([this] { find(); }); });
    connect(&m_session, &Session::columnSought, this, &RowsPanel::showColumn);
}

void RowsPanel::addActions(ActionRegistry& actions) {
    const auto hasTable = [this] { return m_session.table() != nullptr; };
    const auto hasCursor = [this] {
        return m_session.table() != nullptr && isVisible() && m_sheet->cursorColumn() != nullptr;
    };
    const auto focusing = [this](QLineEdit* box) {
        return [this, box] {
            emit needed();
            box->setFocus();
            box->selectAll();
        };
    };
    const auto narrow = [this] {
        emit needed();
        m_sheet->change("List Rows", [](SheetSettings& sheet) { sheet.showsSelectedOnly = !sheet.showsSelectedOnly; });
    };
    const auto isFrozenHere = [this] { return m_session.table()->sheet.frozen == m_sheet->cursorCell().column + 1; };
    const auto freeze = [this, isFrozenHere] {
        m_sheet->change("Freeze Columns", [&](SheetSettings& sheet) {
            sheet.frozen = isFrozenHere() ? 0 : m_sheet->cursorCell().column + 1;
        });
    };
    const auto hide = [this] {
        m_sheet->change("Hide Column",
                        [this](SheetSettings& sheet) { sheet.hidden.push_back(m_sheet->cursorColumn()->info.name); });
    };
    const auto append = [this] {
        emit needed();
        m_runner.run("append 1");
        m_sheet->showRow(m_session.table()->info().rows - 1);
        m_sheet->setFocus();
    };
    actions.add({"rows.go", "&Go to Row…", {}, "Ctrl+J", focusing(m_row), hasTable});
    actions.add({"rows.find", "Find a &Value…", {}, "Ctrl+F", focusing(m_sought), hasTable});
    actions
        .add({"rows.selected",
              "Selected Rows &Only",
              "filter",
              {},
              narrow,
              hasTable,
              [this] { return m_session.table()->sheet.showsSelectedOnly; }})
        ->setIconText("Selected");
    actions.add({"rows.copy", "&Copy Cells\tCtrl+C", {}, {}, [this] { m_sheet->copy(false); }, hasCursor});
    actions.add({"rows.copy-named", "Copy Cells with &Names", {}, {}, [this] { m_sheet->copy(true); }, hasCursor});
    actions.add({"rows.freeze", "Free&ze up to This Column", {}, {}, freeze, hasCursor, isFrozenHere});
    actions.add({"rows.hide", "&Hide This Column", {}, {}, hide, hasCursor});
    actions
        .add({"rows.append",
              "&Append a Row",
              "plus",
              {},
              append,
              [this] { return m_session.table() != nullptr && m_session.table()->isUnlocked; }})
        ->setIconText("Row");
}

void RowsPanel::showColumn(const QString& name) {
    emit needed();
    m_sheet->change("Show Column", [&](SheetSettings& sheet) { std::erase(sheet.hidden, name.toStdString()); });
    m_sheet->showColumn(name.toStdString());
    m_sheet->setFocus();
}

void RowsPanel::goToRow() {
    static const QRegularExpression grouping("[, _]");
    const std::optional<double> row = numberIn<double>(m_row->text().remove(grouping).toStdString());
    const std::int64_t rows = m_session.table()->info().rows;
    if (!row || !(*row >= 0 && *row < static_cast<double>(rows))) {
        fail("the rows are counted from 0, and there are {}", withCommas(rows));
    }
    m_sheet->showRow(static_cast<std::int64_t>(*row));
    m_sheet->setFocus();
}

void RowsPanel::find() {
    const SheetColumn* column = m_sheet->cursorColumn();
    if (column == nullptr) {
        return;
    }
    // Between whole numbers is a place too.
    const std::string typed = withAngleRead(m_sought->text().toStdString(), column->info, column->look);
    const bool isFraction = isInteger(column->info.type) && !numberIn<std::int64_t>(typed) &&
                            !numberIn<std::uint64_t>(typed) && numberIn<double>(typed);
    Query query = m_sheet->rows().queryFor({});
    query.request = FindRequest{
        column->value, Expression::literal(isFraction ? *numberIn<double>(typed) : parseCell(typed, column->info))};
    m_finder.stop();
    m_finder.ask({query}, [this, table = m_session.table()->id](const Answers& answers) {
        if (!answers.error.empty()) {
            m_finder.stop();
            emit m_session.failed(sentence(answers.error));
        } else if (const std::optional<std::int64_t> row = answers.each[0].as<Nearest>()->row; !row) {
            emit m_session.informed("No row has that value, or a greater one.");
        } else if (m_session.table() != nullptr && m_session.table()->id == table) {
            m_sheet->showRow(*row);
        }
    });
}

void RowsPanel::followSheet() {
    m_total->setText(m_sheet->rows().isOutdated() ? "…" : rowsText(m_sheet->rows().total()));
    m_sought->setPlaceholderText(
        m_sheet->cursorColumn() != nullptr ? "Find in " + qt(m_sheet->cursorColumn()->info.name) : "");
}

} // namespace milliard
