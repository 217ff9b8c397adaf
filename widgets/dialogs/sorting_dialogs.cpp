#include "widgets/dialogs/sorting_dialogs.h"

#include "core/document/typed.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/dialogs/field_texts.h"

namespace milliard {

void askToSort(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Sort into a New Table", "Sort", parent);
    std::vector<std::pair<QComboBox*, QCheckBox*>> keys;
    for (const char* name : {"Sort by", "Then by", "And then by"}) {
        keys.emplace_back(dialog->expression(name, table, keys.empty() ? likelyColumn(runner.session()) : ""),
                          dialog->check("descending"));
        dialog->addRow(name, {keys.back().first, keys.back().second});
    }
    QComboBox* rows = dialog->rows("Rows", table);
    QLineEdit* limit = dialog->text("Only the first", {}, "all; or a number, which needs no full sort");
    dialog->addRow("Rows", {rows});
    dialog->addRow("Only the first", {limit});
    dialog->open([=] {
        const bool isTop = !textOf(limit).empty();
        std::string list;
        for (const auto& [key, descends] : keys) {
            if (!textOf(key).empty()) {
                list += (list.empty() ? "" : ", ") + scriptWord(textOf(key)) +
                        (descends->isChecked() ? " descending"
                         : isTop               ? " ascending"
                                               : "");
            }
        }
        requiredWord(list, "key");
        return (isTop ? "top " + scriptWord(textOf(limit)) : "sort") + " by " + list + rowsOption("of", rows);
    });
}

void askToGroup(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Group into a New Table", "Group", parent);
    const QList keys{dialog->expression("Group by", table, likelyColumn(runner.session())),
                     dialog->expression("Second key", table), dialog->expression("Third key", table)};
    const QList values{dialog->expression("Values", table, {}, "only count"),
                       dialog->expression("Second values", table), dialog->expression("Third values", table)};
    QList<QWidget*> kinds;
    for (const QString& name : QStringList{"count", "nulls", "sum", "min", "max", "mean", "std", "median", "mad"}) {
        kinds << dialog->check(name, name == "mean");
    }
    QLineEdit* shares = dialog->text("Quantiles", {}, "such as 0.16, 0.84");
    QComboBox* rows = dialog->rows("Rows", table);
    dialog->addRow("Group by", {keys.begin(), keys.end()});
    dialog->addRow("Values", {values.begin(), values.end()});
    dialog->addRow("Of each", kinds);
    const auto followValues = [=] {
        for (QWidget* field : kinds + QList<QWidget*>{shares}) {
            field->setEnabled(!filledIn(values).empty());
        }
    };
    for (const QComboBox* box : values) {
        QObject::connect(box, &QComboBox::currentTextChanged, dialog, followValues);
    }
    followValues();
    dialog->addRow("Quantiles", {shares});
    dialog->addRow("Rows", {rows});
    dialog->open([=] {
        std::vector<std::string> statistics{"count"};
        for (const std::string& value : filledIn(values)) {
            for (const QWidget* kind : kinds) {
                if (qobject_cast<const QCheckBox*>(kind)->isChecked()) {
                    statistics.push_back(fmt::format("{}({})", kind->accessibleName().toStdString(), value));
                }
            }
            for (const std::string& share : splitAtCommas(textOf(shares))) {
                statistics.push_back(fmt::format("quantile({}, {})", value, share));
            }
        }
        requiredWord(scriptList(filledIn(keys)), "key");
        return "group by " + scriptList(filledIn(keys)) + " giving " + scriptList(statistics) + rowsOption("of", rows);
    });
}

} // namespace milliard
