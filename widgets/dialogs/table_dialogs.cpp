#include "widgets/dialogs/table_dialogs.h"

#include "core/engine/queried_rows.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/look/wording.h"

#include <QListWidget>
#include <QPushButton>

namespace milliard {
namespace {

/// Calls `follow` now, and whenever another column is chosen.
void onColumn(QComboBox* column, const std::function<void(const std::string&)>& follow) {
    QObject::connect(column, &QComboBox::currentIndexChanged, column, [=] { follow(textOf(column)); });
    if (column->count() > 0) {
        follow(textOf(column));
    }
}

} // namespace

void askForTitle(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Rename Table", "Rename", parent);
    QLineEdit* title = dialog->text("Name", qt(runner.session().table()->title));
    title->selectAll();
    dialog->addRow("Name", {title});
    dialog->open([=] { return "title " + scriptWord(textOf(title)); });
}

void askForShownColumns(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Choose Columns", "Show", parent);
    std::vector<std::string> natural;
    std::ranges::transform(table.columns(), std::back_inserter(natural), &Definition::name);
    auto* list = new QListWidget;
    list->setAccessibleName("Columns to show");
    list->setToolTip("Drag columns to put them in order");
    list->setDragDropMode(QAbstractItemView::InternalMove);
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list->setMinimumHeight(15 * list->fontMetrics().height());
    for (const std::string& name : table.sheet.arranged(natural)) {
        (new QListWidgetItem(qt(name), list))
            ->setCheckState(std::ranges::count(table.sheet.hidden, name) > 0 ? Qt::Unchecked : Qt::Checked);
    }
    QLineEdit* search = dialog->text("Find columns to show", {}, "Search…");
    QObject::connect(search, &QLineEdit::textChanged, list, [list](const QString& sought) {
        for (int row = 0; row < list->count(); ++row) {
            list->item(row)->setHidden(!hasAllWords(list->item(row)->text(), sought));
        }
    });
    const auto checker = [=](const QString& text, Qt::CheckState state) {
        return plainButton(text, [=] {
            const QSignalBlocker quiet(list);
            for (int row = 0; row < list->count(); ++row) {
                if (!list->item(row)->isHidden()) {
                    list->item(row)->setCheckState(state);
                }
            }
            dialog->showLine();
        });
    };
    QSpinBox* frozen = dialog->count("Frozen columns", 0, list->count(), table.sheet.frozen);
    QObject::connect(list, &QListWidget::itemChanged, dialog, &CommandDialog::showLine);
    QObject::connect(list->model(), &QAbstractItemModel::rowsMoved, dialog, &CommandDialog::showLine);
    dialog->addRow("Find", {search, checker("&All", Qt::Checked), checker("&None", Qt::Unchecked)});
    dialog->addRow("Columns", {list});
    dialog->addRow("Freeze", {frozen, faintLabel("columns at the left, which stay in view")});
    dialog->open([=, before = table.sheet] {
        SheetSettings sheet = before;
        std::vector<std::string> wanted;
        sheet.hidden.clear();
        for (int row = 0; row < list->count(); ++row) {
            wanted.push_back(list->item(row)->text().toStdString());
            if (list->item(row)->checkState() != Qt::Checked) {
                sheet.hidden.push_back(wanted.back());
            }
        }
        sheet.arrange(wanted, natural);
        sheet.frozen = frozen->value();
        return "browse" + sheet.script();
    });
}

void askForFormat(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Format Column", "Format", parent);
    QComboBox* column = dialog->column(table.columns(), runner.session().column());
    QComboBox* style = dialog->choice(
        "Style", {"plain", "fixed: 123.46", "scientific: 1.23e+02", "hours: 08:13:49.44", "degrees: +41:16:09.0"});
    QSpinBox* digits = dialog->count("Decimals", 0, ColumnLook().mostDigits(), 2);
    QCheckBox* radians = dialog->check("The values are in radians, though their unit does not say so");
    QComboBox* error = dialog->expression("Error", table, {}, "none; shows as 12.3 ± 0.2");
    QComboBox* limit = dialog->expression("Upper limit", table, {}, "never; shows as < 12.3");
    dialog->addRow("Column", {column});
    dialog->addRow("Style", {style, plainLabel("Decimals"), digits});
    dialog->addRow({}, {radians});
    dialog->addRow("Error", {error});
    dialog->addRow("Upper limit if", {limit});
    onColumn(column, [=](const std::string& name) {
        const ColumnLook look = table.lookOf(name);
        style->setCurrentIndex(static_cast<int>(look.style));
        digits->setValue(look.style == ColumnLook::Style::Plain ? 2 : look.digits);
        radians->setChecked(look.isInRadians);
        error->setEditText(look.error ? qt(look.error->text()) : "");
        limit->setEditText(look.upperLimit ? qt(look.upperLimit->text()) : "");
    });
    dialog->open([=] {
        ColumnLook look{static_cast<ColumnLook::Style>(style->currentIndex()), digits->value()};
        look.isInRadians = look.isAngle() && radians->isChecked();
        digits->setEnabled(look.style != ColumnLook::Style::Plain);
        radians->setEnabled(look.isAngle());
        return "format " + scriptWord(textOf(column)) + look.script() + scriptOption("error", textOf(error)) +
               scriptOption("upper-limit", textOf(limit));
    });
}

void askForLabels(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Edit a Column's Labels", "Change", parent);
    QComboBox* column = dialog->column(storedColumns(table.info()), runner.session().column());
    dialog->addRow("Column", {column});
    using Label = std::pair<const char*, std::string ColumnInfo::*>;
    const std::array labels{Label("Name", &ColumnInfo::name), Label("Unit", &ColumnInfo::unit),
                            Label("UCD", &ColumnInfo::ucd), Label("Description", &ColumnInfo::description)};
    for (const Label& label : labels) {
        QLineEdit* field = dialog->text(label.first);
        dialog->addRow(label.first, {field});
        onColumn(column, [=](const std::string& name) {
            field->setText(qt(table.scope().describe(Expression::named(name)).*label.second));

            field->setProperty("stored", field->text());
        });
    }
    dialog->open([=] {
        std::string words = "label " + scriptWord(textOf(column));
        for (const QLineEdit* field : dialog->findChildren<QLineEdit*>(Qt::FindDirectChildrenOnly)) {
            words += field->text() == field->property("stored")
                         ? ""
                         : " " + field->accessibleName().toLower().toStdString() + " " + scriptWord(textOf(field));
        }
        return words;
    });
}

void askToSetColumn(ScriptRunner& runner, QWidget* parent) {
    const Session& session = runner.session();
    auto* dialog = new CommandDialog(runner, "Set a Column's Values", "Set", parent);
    QComboBox* column = dialog->column(storedColumns(session.table()->info()), session.column());
    QComboBox* value = dialog->expression("Value", *session.table(), {}, "an expression, or null");
    QComboBox* rows = dialog->rows("Rows", *session.table());
    rows->setCurrentText(session.selection() != nullptr ? qt(session.selection()->name) : "");
    dialog->addRow("Set", {column});
    dialog->addRow("To", {value});
    dialog->addRow("In rows", {rows});
    dialog->open(
        [=] { return "set " + scriptWord(textOf(column)) + " " + scriptWord(textOf(value)) + rowsOption("of", rows); });
}

void askForKeyword(ScriptRunner& runner, const HeaderEntry& entry, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, entry.key.empty() ? "Add a Keyword" : "Edit a Keyword",
                                     entry.key.empty() ? "Add" : "Change", parent);
    QLineEdit* key = dialog->text("Keyword", qt(entry.key));
    QLineEdit* value = dialog->text("Value", qt(entry.value));
    QLineEdit* comment = dialog->text("Comment", qt(entry.comment));
    QCheckBox* removes = dialog->check("Remove it");
    dialog->addRow("Keyword", {key, removes});
    dialog->addRow("Value", {value});
    dialog->addRow("Comment", {comment});
    dialog->open([=] {
        return "keyword " + scriptWord(textOf(key)) +
               (removes->isChecked() ? " remove"
                                     : " " + scriptWord(textOf(value)) + scriptOption("comment", textOf(comment)));
    });
    (entry.key.empty() ? key : value)->setFocus();
}

} // namespace milliard
