#include "widgets/dialogs/pairing_dialogs.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/dialogs/field_texts.h"
#include "widgets/look/wording.h"

namespace milliard {
namespace {

std::string nameFor(const TableState& table, Role role) {
    const ColumnInfo* column = findColumn(table.info(), role);
    return column != nullptr ? quotedName(column->name) : "";
}

/// The fields that a join and a match share.
struct SecondTable {
    using Ask = void (*)(ScriptRunner&, QWidget*);

    /// The dialog acts on the current table, so `askAgain` makes a new one when another is chosen as the first.
    SecondTable(CommandDialog& dialog, ScriptRunner& runner, Ask askAgain)
        : tables(runner.session().workspace().tables), first(*runner.session().table()),
          which(dialog.choice("Second table", {})), leftRows(dialog.rows("Rows of the first table", first)),
          rightRows(dialog.choice("Rows of the second table", {})),
          keep(dialog.choice("Rows to keep",
                             {"pairs only (inner)", "pairs, and the rest of the first (left)",
                              "pairs, and the rest of the second (right)", "pairs, and the rest of both (outer)",
                              "the first table's rows without a partner (unmatched)"})) {
        QComboBox* own = dialog.choice("First table", {});
        for (const TableState& table : tables) {
            own->addItem(qt(table.title));
            which->addItem(qt(table.title));
        }
        own->setCurrentIndex(static_cast<int>(std::ranges::find(tables, first.id, &TableState::id) - tables.begin()));
        which->setCurrentIndex(own->currentIndex() == 0 && tables.size() > 1 ? 1 : 0);
        QObject::connect(
            own, &QComboBox::currentIndexChanged, &dialog,
            [&dialog, &runner, askAgain, all = tables](int index) {
                dialog.reject();
                runner.session().setTable(all.at(index).id);
                if (runner.session().table() != nullptr) {
                    askAgain(runner, dialog.parentWidget());
                }
            },
            Qt::QueuedConnection);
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
        return fmt::format(" {} {}, {}", side, requiredWord(textOf(longitude), "right ascension"),
                           requiredWord(textOf(latitude), "declination")) +
               scriptOption(side + "-error", textOf(error)) +
               (textOf(years).empty()
                    ? ""
                    : fmt::format(" {}-motion {}, {}, {}", side, requiredWord(textOf(eastward), "proper motion"),
                                  requiredWord(textOf(northward), "proper motion"), scriptWord(textOf(years))));
    }

    QComboBox* longitude;
    QComboBox* latitude;
    QComboBox* error;
    QComboBox* eastward;
    QComboBox* northward;
    QLineEdit* years;
};

} // namespace

void askToJoin(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Join Two Tables", "Join", parent);
    const SecondTable two(*dialog, runner, askToJoin);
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
            return requiredWord(textOf(left[index]), "key") + " = " + requiredWord(textOf(right[index]), "key");
        };
        return two.line("join", " on " + pair(0) + (filledIn({left[1], right[1]}).empty() ? "" : ", " + pair(1)) +
                                    scriptOption("within", textOf(tolerance)));
    });
}

void askToMatch(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Cross-match on the Sky", "Match", parent);
    const SecondTable two(*dialog, runner, askToMatch);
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

} // namespace milliard
