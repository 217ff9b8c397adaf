#include "widgets/dialogs/analysis_dialogs.h"

#include "core/base/text.h"
#include "core/document/cell_format.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"
#include "core/document/typed.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/look/wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>

namespace milliard {
namespace {

std::string required(const std::string& text, std::string_view what) {
    if (text.empty()) {
        fail("a {} is needed", what);
    }
    return scriptWord(text);
}

std::vector<std::string> filledIn(const QList<QComboBox*>& boxes) {
    std::vector<std::string> texts;
    for (const QComboBox* box : boxes) {
        if (!textOf(box).empty()) {
            texts.push_back(textOf(box));
        }
    }
    return texts;
}

/// The column that was last clicked, or else the current view's first axis.
std::string likelyColumn(const Session& session) {
    const bool isHere = std::ranges::count(session.table()->columns(), session.column(), &Definition::name) > 0;
    return isHere ? quotedName(session.column()) : session.view() != nullptr ? session.view()->x.expression.text() : "";
}

std::string nameFor(const TableState& table, Role role) {
    const ColumnInfo* column = findColumn(table.info(), role);
    return column != nullptr ? quotedName(column->name) : "";
}

/// The fields that a join and a match share.
struct SecondTable {
    SecondTable(CommandDialog& dialog, const Session& session)
        : tables(session.workspace().tables), first(*session.table()), which(dialog.choice("Second table", {})),
          leftRows(dialog.rows("Rows of the first table", first)),
          rightRows(dialog.choice("Rows of the second table", {})),
          keep(dialog.choice("Rows to keep",
                             {"pairs only (inner)", "pairs, and the rest of the first (left)",
                              "pairs, and the rest of the second (right)", "pairs, and the rest of both (outer)",
                              "the first table's rows without a partner (unmatched)"})) {
        for (const TableState& table : tables) {
            which->addItem(qt(table.title));
        }
        which->setCurrentIndex(tables[0].id == first.id && tables.size() > 1 ? 1 : 0);
        QComboBox* own = dialog.choice("First table", {qt(first.title)});
        own->setEnabled(false);
        dialog.addRow("Tables", {own, which});
        dialog.addRow("Rows", {leftRows, rightRows});
    }

    /// Calls `follow` now, and whenever another table is chosen.
    void onChoice(const std::function<void(const TableState&)>& follow) const {
        const auto refill = [*this, follow] {
            CommandDialog::listRows(*rightRows, second());
            follow(second());
        };
        QObject::connect(which, &QComboBox::currentIndexChanged, which, refill);
        refill();
    }

    const TableState& second() const { return tables[static_cast<std::size_t>(which->currentIndex())]; }

    std::string line(std::string_view verb, const std::string& options) const {
        return fmt::format("{} {}{}{}{}{}", verb, static_cast<int>(second().id), options,
                           keep->currentIndex() > 0 ? fmt::format(" keep {}", keepNames.at(keep->currentIndex())) : "",
                           rowsOption("of", leftRows), rowsOption("with", rightRows));
    }

    std::vector<TableState> tables;
    TableState first;
    QComboBox* which;
    QComboBox* leftRows;
    QComboBox* rightRows;
    QComboBox* keep;
};

/// Where one table of a match is on the sky.
struct SkyFields {
    SkyFields(CommandDialog& dialog, const TableState& table, const QString& side)
        : longitude(dialog.expression(side + " right ascension", table)),
          latitude(dialog.expression(side + " declination", table)),
          error(dialog.expression(side + " error", table, {}, "none")),
          eastward(dialog.expression(side + " motion in right ascension", table)),
          northward(dialog.expression(side + " motion in declination", table)),
          years(dialog.text(side + " years", {}, "not moved")) {
        error->setToolTip("In arcsec, unless the column has another unit. Rows match within the sum of their errors.");
        years->setToolTip("The other table's epoch less this one's: a number, or an expression");
        for (QComboBox* motion : {eastward, northward}) {
            motion->setEnabled(false);
            QObject::connect(years, &QLineEdit::textChanged, motion,
                             [motion](const QString& text) { motion->setEnabled(!text.isEmpty()); });
        }
    }

    void fill(const TableState& table) const {
        std::vector<std::string> position = usualPosition(table.scope());
        position.resize(2);
        CommandDialog::listColumns(*longitude, table, position[0]);
        CommandDialog::listColumns(*latitude, table, position[1]);
        CommandDialog::listColumns(*error, table, {});
        CommandDialog::listColumns(*eastward, table, nameFor(table, Role::MotionInRightAscension));
        CommandDialog::listColumns(*northward, table, nameFor(table, Role::MotionInDeclination));
    }

    std::string words(const std::string& side) const {
        return fmt::format(" {} {}, {}", side, required(textOf(longitude), "right ascension"),
                           required(textOf(latitude), "declination")) +
               scriptOption(side + "-error", textOf(error)) +
               (textOf(years).empty()
                    ? ""
                    : fmt::format(" {}-motion {}, {}, {}", side, required(textOf(eastward), "proper motion"),
                                  required(textOf(northward), "proper motion"), scriptWord(textOf(years))));
    }

    QComboBox* longitude;
    QComboBox* latitude;
    QComboBox* error;
    QComboBox* eastward;
    QComboBox* northward;
    QLineEdit* years;
};

std::string idColumnOf(const TableState& table) {
    const std::vector<ColumnInfo>& columns = table.info().columns;
    auto found = std::ranges::find_if(columns, isIdentifier);
    found = found != columns.end() ? found : std::ranges::find_if(columns, isInteger, &ColumnInfo::type);
    return found != columns.end() ? found->name : "";
}

} // namespace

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
        required(list, "key");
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
    dialog->addRow("Giving", kinds);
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
        required(scriptList(filledIn(keys)), "key");
        return "group by " + scriptList(filledIn(keys)) + " giving " + scriptList(statistics) + rowsOption("of", rows);
    });
}

void askToJoin(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Join Two Tables", "Join", parent);
    const SecondTable two(*dialog, runner.session());
    const QList left{dialog->expression("Key of the first table", two.first),
                     dialog->expression("Another key of the first table", two.first, {}, "none")};
    const QList right{dialog->expression("Key of the second table", two.first),
                      dialog->expression("Another key of the second table", two.first, {}, "none")};
    QLineEdit* tolerance = dialog->text("Tolerance", {}, "none: keys are equal");
    dialog->addRow("Key", {left[0], right[0]});
    dialog->addRow("And key", {left[1], right[1]});
    dialog->addRow("Tolerance", {tolerance});
    dialog->addRow("Keep", {two.keep});
    two.onChoice([=](const TableState& second) {
        std::vector<ColumnInfo> shared = two.first.info().columns;
        std::erase_if(shared, [&](const ColumnInfo& column) {
            return std::ranges::count(second.info().columns, column.name, &ColumnInfo::name) == 0;
        });
        std::ranges::stable_partition(shared, isIdentifier);
        const auto keyOf = [&](const TableState& table) {
            const std::string name = shared.empty() ? idColumnOf(table) : shared[0].name;
            return name.empty() ? name : quotedName(name);
        };
        CommandDialog::listColumns(*left[0], two.first, keyOf(two.first));
        CommandDialog::listColumns(*right[0], second, keyOf(second));
        CommandDialog::listColumns(*right[1], second, {});
    });
    dialog->open([=] {
        const auto pair = [&](int index) {
            return required(textOf(left[index]), "key") + " = " + required(textOf(right[index]), "key");
        };
        return two.line("join", " on " + pair(0) + (filledIn({left[1], right[1]}).empty() ? "" : ", " + pair(1)) +
                                    scriptOption("within", textOf(tolerance)));
    });
}

void askToMatch(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Cross-match on the Sky", "Match", parent);
    const SecondTable two(*dialog, runner.session());
    const SkyFields left(*dialog, two.first, "First");
    const SkyFields right(*dialog, two.first, "Second");
    QLineEdit* radius = dialog->text("Radius", "1", "only the errors");
    QComboBox* unit = dialog->choice("Unit of the radius", {"arcsec", "mas", "arcmin", "deg"});
    QComboBox* find = dialog->choice(
        "Pairs to find", {"all pairs (all)", "the nearest for each row of the first (best1)",
                          "the nearest for each row of the second (best2)", "one to one, the closest first (best)"});
    find->setCurrentIndex(static_cast<int>(Find::Best1));
    dialog->addRow("Right ascension", {left.longitude, right.longitude});
    dialog->addRow("Declination", {left.latitude, right.latitude});
    dialog->addRow("Error", {left.error, right.error});
    dialog->addRow("Move by years", {left.years, right.years});
    dialog->addRow("Motion in RA", {left.eastward, right.eastward});
    dialog->addRow("Motion in Dec", {left.northward, right.northward});
    dialog->addRow("Radius", {radius, unit});
    dialog->addRow("Find", {find});
    dialog->addRow("Keep", {two.keep});
    left.fill(two.first);
    two.onChoice([right](const TableState& second) { right.fill(second); });
    dialog->open([=] {
        const std::string typed = textOf(radius);
        return two.line("match", scriptOption("radius", numberIn<double>(typed) ? typed + textOf(unit) : typed) +
                                     fmt::format(" find {}", findNames.at(find->currentIndex())) + left.words("left") +
                                     right.words("right"));
    });
    radius->setFocus();
    radius->selectAll();
}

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
        return fmt::format("cone {} {} {} {} at {}, {}", required(textOf(name), "name"),
                           required(textOf(longitude), "centre"), required(textOf(latitude), "centre"),
                           scriptWord(textOf(radius) + (numberIn<double>(textOf(radius)) ? textOf(unit) : "")),
                           required(textOf(columns[0]), "column"), required(textOf(columns[1]), "column"));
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
        return fmt::format("outliers {} {} beyond {}{}", scriptWord(name), required(textOf(value), "column"),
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
        required(textOf(column), "column");
        const Expression condition =
            isAmongPasted(list->toPlainText().toStdString(), table.scope().describe(Expression::named(textOf(column))));
        return "select " + scriptWord(table.unusedName("ids")) + " " + scriptWord(condition.text());
    });
}

} // namespace milliard
