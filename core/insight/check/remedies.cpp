#include "core/insight/check/remedies.h"

#include "core/base/text.h"
#include "core/insight/check/repeats.h"
#include "core/insight/check/sentinels.h"

#include <algorithm>

namespace milliard::checking {

std::vector<Sentinel> sentinelsAmong(std::span<const Finding> findings) {
    std::vector<Sentinel> sentinels;
    for (const Finding& finding : findings) {
        if (finding.kind == Finding::Kind::Sentinel) {
            sentinels.push_back({finding.column, typedLiteral(finding.value)});
        }
    }
    return sentinels;
}

std::vector<ColumnEdit> nullingEdits(const TableState& table, std::span<const Sentinel> sentinels) {
    if (!table.stored->abilities().isHere) {
        fail("{} is not on this machine, and is read-only; copy the rows that you want to edit", table.title);
    }
    std::vector<ColumnEdit> edits;
    std::vector<Expression> tests;
    const Scope scope = table.scope();
    for (const Sentinel& sentinel : sentinels) {
        const Expression test = Expression::call("=", {Expression::named(sentinel.column), sentinel.value});
        tests.push_back(scope.resolve(test));
        if (const auto edit = std::ranges::find(edits, sentinel.column, &ColumnEdit::column); edit != edits.end()) {
            edit->rows.where = Expression::call("or", {*edit->rows.where, test});
        } else {
            edits.push_back({sentinel.column, Expression(), {nullptr, test}});
        }
    }
    // All are judged by the table as it is, or one edit could change which rows the filter keeps for the next.
    const TableRef before = table.extract({}, tests).table;
    for (ColumnEdit& edit : edits) {
        edit.rows = {before, table.where(edit.rows.where)};
    }
    return edits;
}

Command nullify(Engine& engine, const TableState& table, std::span<const Sentinel> sentinels,
                const Progress& progress) {
    const std::vector<ColumnEdit> edits = nullingEdits(table, sentinels);
    const double share = 1 / static_cast<double>(edits.size());
    TableRef edited = table.stored;
    std::vector<Command> steps;
    for (const ColumnEdit& edit : edits) {
        const double done = share * static_cast<double>(steps.size());
        edited = engine.derive({Editing{edited, edit}}, progress.part(done, done + share)).table;
        steps.push_back(commands::editTable(table.id, edited, {}, {}));
    }
    std::string line = fmt::format("table {} nullify", static_cast<int>(table.id));
    for (const Sentinel& sentinel : sentinels) {
        line += fmt::format("{} {} {}", &sentinel == sentinels.data() ? "" : ",", scriptWord(sentinel.column),
                            scriptWord(sentinel.value.text()));
    }
    return {sentinels.size() == 1 ? "Make a Sentinel Null" : "Make Sentinels Null", line,
            [steps](Workspace& workspace) {
                for (const Command& step : steps) {
                    step.apply(workspace);
                }
            }};
}

Command selectDuplicates(Engine& engine, const TableState& table, const std::string& name, const Expression& key,
                         const Progress& progress) {
    const Repeats repeats = Repeats::of(engine, table, key, progress.part(0, 0.6));
    const std::optional<Guest> flag =
        repeats.listed ? std::nullopt : std::optional(repeats.flag(engine, "(" + name + ")", progress.part(0.6, 1)));
    return {
        "Select Duplicates",
        fmt::format("table {} duplicates {} {}", static_cast<int>(table.id), scriptWord(name), scriptWord(key.text())),
        [id = table.id, name, listed = repeats.listed, flag](Workspace& workspace) {
            const Expression condition = listed ? *listed : workspace.table(id).addAnnex(*flag);
            commands::setSelection(id, name, Selection(condition), {}).apply(workspace);
        }};
}

Command selectFinding(Engine& engine, const TableState& table, const Finding& finding, const Progress& progress) {
    const std::string name = selectionNameFor(table, finding);
    return finding.condition ? commands::setSelection(table.id, name, Selection(*finding.condition), "Select a Finding")
                             : selectDuplicates(engine, table, name, finding.key, progress);
}

std::string selectionNameFor(const TableState& table, const Finding& finding) {
    for (const NamedSelection& named : table.selections) {
        if (named.rows() == finding.condition && !named.isGuest) {
            return named.name;
        }
    }
    constexpr std::array<std::string_view, 6> endings{"sentinel",   "duplicates", "as_float",
                                                      "impossible", "constant",   "empty"};
    const std::string name = fmt::format("{}_{}", finding.column, endings[static_cast<std::size_t>(finding.kind)]);
    const bool isTaken = std::ranges::any_of(table.scope().names(),
                                             [&](const std::string& other) { return equalIgnoringCase(name, other); });
    return isTaken ? table.unusedName(name) : name;
}

} // namespace milliard::checking
