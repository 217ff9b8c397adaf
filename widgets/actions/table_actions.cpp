#include "widgets/actions/table_actions.h"

#include "widgets/dialogs/pairing_dialogs.h"
#include "widgets/dialogs/selection_dialogs.h"
#include "widgets/dialogs/sorting_dialogs.h"
#include "widgets/dialogs/table_dialogs.h"

namespace milliard {

void addTableActions(ScriptRunner& runner, ActionRegistry& actions, QWidget& window) {
    Session& session = runner.session();
    const auto hasTable = [&session] { return session.table() != nullptr; };
    const auto isUnlocked = [&session] { return session.table() != nullptr && session.table()->isUnlocked; };
    const auto asking = [&](void (*ask)(ScriptRunner&, QWidget*)) {
        return [&runner, &window, ask] { ask(runner, &window); };
    };
    const auto copy = [&runner, &session] { runner.run("copy" + scriptOption("of", session.selection()->name)); };

    actions
        .add({"table.unlock", "&Unlock for Editing", "unlock", "Ctrl+U",
              [&runner, isUnlocked] { runner.run(isUnlocked() ? "lock" : "unlock"); }, hasTable, isUnlocked})
        ->setIconText("Unlock");
    actions
        .add(
            {"table.save", "&Save Edits to the Table's File", "save", "Ctrl+S", [&runner] { runner.run("save"); },
             [&session] { return session.table() != nullptr && session.document().hasUnsavedEdits(*session.table()); }})
        ->setIconText("Save");
    actions.add({"table.set", "&Set a Column's Values…", {}, {}, asking(askToSetColumn), isUnlocked});
    actions.add({"table.labels", "Edit a Column's &Labels…", {}, {}, asking(askForLabels), isUnlocked})
        ->setIconText("Labels…");
    actions
        .add({"table.keyword",
              "Add a &Keyword…",
              {},
              {},
              [&runner, &window] { askForKeyword(runner, {}, &window); },
              isUnlocked})
        ->setIconText("Keyword…");
    actions.add({"table.format", "For&mat a Column…", {}, {}, asking(askForFormat), hasTable});
    actions.add({"table.columns", "&Choose Columns…", "columns", {}, asking(askForShownColumns), hasTable})
        ->setIconText("Columns");
    actions.add({"table.rename", "Rename &Table…", {}, {}, asking(askForTitle), hasTable});

    actions.add({"select.ids", "Select a List of I&ds…", {}, {}, asking(askForIds), hasTable});
    actions.add({"select.cone", "By a Cone on the Sk&y…", {}, {}, asking(askForCone), hasTable});
    actions.add({"select.outliers", "O&utliers…", {}, {}, asking(askForOutliers), hasTable})
        ->setIconText("Select Outliers…");

    actions.add({"analyse.copy", "Selection as a &New Table", {}, {}, copy, [&session] {
                     return session.selection() != nullptr;
                 }});
    actions.add({"analyse.sort", "S&ort, or Take the Top Rows…", {}, {}, asking(askToSort), hasTable});
    actions.add({"analyse.group", "&Group By…", {}, {}, asking(askToGroup), hasTable})->setIconText("Group By…");
    actions.add({"analyse.join", "&Join on Keys…", {}, {}, asking(askToJoin), hasTable});
    actions.add({"analyse.match", "Cross-&match on the Sky…", {}, "Ctrl+M", asking(askToMatch), hasTable});
}

} // namespace milliard
