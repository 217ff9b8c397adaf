#include "widgets/dialogs/selection_dialogs.h"

#include "core/base/text.h"
#include "core/document/cell_format.h"
#include "core/document/sky_columns.h"
#include "core/document/typed.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/dialogs/field_texts.h"
#include "widgets/look/wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>

namespace milliard {

void askForCone(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    std::vector<std::string> position = usualPosition(table.scope());
    position.resize(2);
    auto* dialog = new CommandDialog(runner, "Cone Search", "Select", parent);
    QLineEdit* longitude = dialog->text("Right ascension of the centre", {}, "56.75 or 03:47:00");
    QLineEdit* latitude = dialog->text("Declination of the centre", {}, "24.12 or +24:07:00");
    QLineEdit* radius = dialog->text("Radius", "1");
    QComboBox* unit = dialog->choice("Unit of the radius", {"deg", "arcmin", "arcsec"});
    const QList columns{dialog->expression("Right ascension", table, position[0]),
                        dialog->expression("Declination", table, position[1])};
    QLineEdit* name = dialog->text("Name", qt(table.unusedName("cone")));
    dialog->addRow("Centre", {longitude, latitude});
    dialog->addRow("Radius", {radius, unit});
    dialog->addRow("Columns", {columns[0], columns[1]});
    dialog->addRow("Name", {name});
    dialog->open([=] {
        return fmt::format("cone {} {} {} {} at {}, {}", requiredWord(textOf(name), "name"),
                           requiredWord(textOf(longitude), "centre"), requiredWord(textOf(latitude), "centre"),
                           scriptWord(textOf(radius) + (numberIn<double>(textOf(radius)) ? textOf(unit) : "")),
                           requiredWord(textOf(columns[0]), "column"), requiredWord(textOf(columns[1]), "column"));
    });
}

void askForOutliers(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Select Outliers", "Select", parent);
    QComboBox* value = dialog->expression("Values", table, likelyColumn(runner.session()));
    QLineEdit* sigmas = dialog->text("Deviations", "3");
    QComboBox* rows = dialog->rows("Rows", table);
    dialog->addRow("Values", {value});
    dialog->addRow("Beyond", {sigmas, faintLabel("σ from the median, where σ is 1.4826 MAD")});
    dialog->addRow("Among", {rows});
    dialog->open([=, name = table.unusedName("outliers")] {
        return fmt::format("outliers {} {} beyond {}{}", scriptWord(name), requiredWord(textOf(value), "column"),
                           scriptWord(textOf(sigmas)), rowsOption("of", rows));
    });
}

void askForIds(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Select a List of Ids", "Select", parent);
    QComboBox* column = dialog->column(table.columns(), idColumnOf(table));
    auto* list = new QPlainTextEdit(QGuiApplication::clipboard()->text());
    list->setAccessibleName("Ids");
    list->setPlaceholderText("Paste ids here, one a line or parted by commas");
    list->setTabChangesFocus(true);
    QObject::connect(list, &QPlainTextEdit::textChanged, dialog, &CommandDialog::showLine);
    dialog->addRow("Column", {column});
    dialog->addRow("Ids", {list});
    dialog->open([=] {
        requiredWord(textOf(column), "column");
        const Expression condition =
            isAmongPasted(list->toPlainText().toStdString(), table.scope().describe(Expression::named(textOf(column))));
        return "select " + scriptWord(table.unusedName("ids")) + " " + scriptWord(condition.text());
    });
    list->setFocus();
}

} // namespace milliard
