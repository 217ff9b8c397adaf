#include "core/base/limits.h"
#include "core/document/cell_format.h"
#include "core/formats/source.h"
#include "core/script/line.h"

#include <algorithm>

namespace milliard::script {

// The verbs that change what a table holds, and write that into its file.

namespace {

Derivation editOf(const Line& line, Edit edit) {
    if (!line.table().isUnlocked) {
        fail("the table {} is read-only until it is unlocked", line.table().title);
    }
    return {Editing{line.table().stored, std::move(edit)}};
}

void apply(Line& line, Edit edit, std::string label, const std::string& words) {
    line.run(commands::editTable(line.table().id, line.stage().engine.derive(editOf(line, std::move(edit)), {}).table,
                                 std::move(label), words));
}

void editCell(Line& line) {
    CellEdit edit{.row = line.whole("a row", 0, limits::rows)};
    edit.column = line.readColumn();
    if (!line.take("null")) {
        edit.text = withAngleRead(line.rest("a value"), line.table().scope().describe(Expression::named(edit.column)),
                                  line.table().lookOf(edit.column));
    }
    apply(line, edit, "Edit Cell",
          fmt::format("cell {} {} {}", edit.row, scriptWord(edit.column), edit.text ? scriptWord(*edit.text) : "null"));
}

void append(Line& line) {
    const std::int64_t count = line.atEnd() ? 1 : line.whole("a number of rows", 1, limits::rows);
    apply(line, NewRows{count}, "Append Rows", fmt::format("append {}", count));
}

void setColumn(Line& line) {
    const TableState& table = line.table();
    const std::size_t start = line.place();
    const std::string column = line.readColumn();
    line.take("=");
    const Expression value = table.scope().resolve(line.readExpression());
    Extract rows = table.extract(line.readOption("of", "a selection"), {value});
    rows.columns.clear();
    line.later("Setting " + column,
               [&stage = line.stage(), id = table.id, edit = editOf(line, ColumnEdit{column, value, rows}),
                words = "set" + line.since(start)](const Progress& progress) -> Job::Sequel {
                   return [&stage, command = commands::editTable(id, stage.engine.derive(edit, progress).table,
                                                                 "Set Column", words)] { stage.document.run(command); };
               });
}

void label(Line& line) {
    const std::size_t start = line.place();
    const ColumnInfo column = line.table().scope().describe(Expression::named(line.readColumn()));
    LabelEdit edit{column.name, column.name, column.unit, column.ucd, column.description};
    for (std::size_t before = 0; std::exchange(before, line.place()) != line.place();) {
        for (const auto& [keyword, text] : {std::pair("name", &edit.name),
                                            {"unit", &edit.unit},
                                            {"ucd", &edit.ucd},
                                            {"description", &edit.description}}) {
            if (line.take(keyword)) {
                *text = line.next("text");
            }
        }
    }
    apply(line, edit, "Edit Labels", "label" + line.since(start));
}

void keyword(Line& line) {
    const std::size_t start = line.place();
    HeaderEdit edit{line.next("a keyword")};
    if (!line.take("remove")) {
        edit.value = line.next("a value");
        edit.comment = line.readOption("comment", "a comment");
    }
    apply(line, edit, "Edit Keyword", "keyword" + line.since(start));
}

void save(Line& line) {
    line.finish();
    Stage& stage = line.stage();
    const TableRef table = line.table().stored;
    if (table->source().empty()) {
        fail("the table {} was made from others and has no file; export it instead", line.table().title);
    }
    if (!stage.document.hasUnsavedEdits(line.table())) {
        stage.inform("there is nothing to save");
        return;
    }
    const std::string noted = line.onTable("save");
    Saves saves = stage.document.savesOf(table);
    saves.pending = table;
    saves.pendingTime = saves.stamp.nextTime();
    stage.document.setSaves(saves);
    stage.beforeSave();
    line.later("Saving", [=, &stage](const Progress& progress) -> Job::Sequel {
        return [=, &stage, stamp = stage.engine.save(table, saves.stamp, saves.pendingTime, progress)] {
            stage.document.note(noted);
            stage.document.setSaves({table, stamp});
            stage.inform("the edits are saved in " + Source::parse(table->source()).name());
        };
    });
}

} // namespace

std::vector<Verb> editingVerbs() {
    return {{"unlock", [](Line& line) { line.run(commands::unlockTable(line.table().id, true)); }},
            {"lock", [](Line& line) { line.run(commands::unlockTable(line.table().id, false)); }},
            {"cell", editCell},
            {"append", append},
            {"set", setColumn},
            {"label", label},
            {"keyword", keyword},
            {"save", save}};
}

} // namespace milliard::script
