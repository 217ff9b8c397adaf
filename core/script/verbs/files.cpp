#include "core/base/text.h"
#include "core/engine/queried_rows.h"
#include "core/formats/formats.h"
#include "core/formats/truncation.h"
#include "core/script/line.h"
#include "core/script/text_file.h"
#include "core/script/workspace_file.h"

#include <algorithm>

namespace milliard::script {

// The verbs that write files other than a table's own, and those about the script itself.

namespace {

void exportRows(Line& line) {
    const TableState& table = line.table();
    const std::string file = line.next("a file");
    const std::size_t start = line.place();
    QueriedRows::Choice choice{table.columns(), table.whereIn(line.readOption("of", "a selection"))};
    if (line.take("columns")) {
        choice.columns.clear();
        while (choice.columns.empty() || line.take(",")) {
            const std::string name = line.readColumn();
            choice.columns.push_back({name, Expression::named(name)});
        }
    }
    line.checkReplacing(file);
    checkDestination(file, IfExists::Replace);
    const std::string noted = line.onTable(
        "export " + scriptWord(file == "-" ? file : std::filesystem::absolute(file).string()) + line.since(start));
    line.later("Exporting " + std::filesystem::path(file).filename().string(),
               [=, &stage = line.stage()](const Progress& progress) -> Job::Sequel {
                   const QueriedRows rows(stage.engine, table.table, table.scope(), choice, progress.part(0, 0.1));
                   writeTable(rows, file, IfExists::Replace, stage.executor, progress.part(0.1, 1));
                   return [=, &stage, count = rows.info().rows] {
                       stage.document.note(noted);
                       stage.inform(
                           fmt::format("Exported {} row{} to {}", withCommas(count), count == 1 ? "" : "s", file));
                   };
               });
}

void openWorkspace(Line& line, const std::filesystem::path& file) {
    if (!line.take("force") && line.document().hasUnsavedEdits()) {
        fail("there are unsaved edits; save them, or end the line with 'force' to give them up");
    }
    line.later("Opening " + file.filename().string(),
               [file, &stage = line.stage()](const Progress& progress) -> Job::Sequel {
                   return [file, &stage, loaded = loadWorkspace(file, stage.engine, progress)] {
                       stage.document.startFrom(loaded.workspace, loaded.navigation, loaded.history);
                       stage.arrange(loaded.layout);
                       stage.adopt(loaded.isWhole ? file : "");
                       std::ranges::for_each(loaded.warnings, stage.warn);
                       for (const TableState& table : stage.document.workspace().tables) {
                           if (const std::string cause = truncationOf(table.info()); !cause.empty()) {
                               stage.warn(table.title + ": " + cause);
                           }
                       }
                   };
               });
}

void workspace(Line& line) {
    const bool opens = line.choice(std::array<std::string_view, 2>{"open", "save"}) == 0;
    const std::filesystem::path file = std::filesystem::absolute(line.next("a file"));
    if (opens) {
        openWorkspace(line, file);
        return;
    }
    line.checkReplacing(file);
    line.finish();
    saveWorkspace(line.document(), line.stage().layout(), file);
    line.stage().adopt(file);
    line.stage().inform("the workspace is saved in " + file.string());
}

void saveScript(Line& line) {
    line.expect("save");
    const std::string file = line.next("a file");
    line.checkReplacing(file);
    line.finish();
    writeTextFile(file, scriptText(line.document()));
    line.stage().inform("the history is saved in " + file);
}

void checkVersion(Line& line) {
    if (const double version = line.number("a version"); version > languageVersion) {
        fail("the script is in version {} of the language, and needs a newer Milliard; this one knows version {}",
             version, languageVersion);
    }
    line.finish();
}

} // namespace

std::vector<Verb> fileVerbs() {
    return {{"export", exportRows},
            {"workspace", workspace},
            {"script", saveScript},
            {"version", checkVersion},
            {"undo",
             [](Line& line) {
                 line.finish();
                 line.document().undo();
             }},
            {"redo", [](Line& line) {
                 line.finish();
                 line.document().redo();
             }}};
}

} // namespace milliard::script
