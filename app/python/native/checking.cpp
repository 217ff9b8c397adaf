#include "app/python/native/checking.h"

#include "app/python/native/arrays.h"
#include "core/engine/local_engine.h"
#include "core/engine/local_snapshot.h"
#include "core/insight/check/remedies.h"
#include "core/insight/check/repeats.h"
#include "core/insight/check/sentinels.h"

namespace milliard::python {

py::tuple checkRows(const TableState& state) {
    const checking::Findings found =
        released([&](const Call& call) { return checking::checkTable(call.engine, state, call.progress); });
    py::list findings;
    for (const checking::Finding& finding : found.each) {
        const bool isSentinel = finding.kind == checking::Finding::Kind::Sentinel;
        findings.append(py::make_tuple(
            textOf(checking::findingKinds[static_cast<std::size_t>(finding.kind)]), textOf(finding.column),
            finding.rows, valueOf(finding.value),
            finding.condition ? py::object(textOf(finding.condition->text())) : py::none(), textOf(finding.text),
            textOf((isSentinel ? checking::typedLiteral(finding.value) : finding.key).text())));
    }
    py::list remarks;
    for (const std::string& remark : found.remarks) {
        remarks.append(textOf(remark));
    }
    return py::make_tuple(found.rows, findings, remarks, textOf(found.text()));
}

std::pair<TableState, std::string> flagDuplicates(TableState state, const std::string& key) {
    const Guest flag = released([&](const Call& call) {
        return checking::Repeats::of(call.engine, state, Expression::parse(key), call.progress)
            .flag(call.engine, state.unusedName("(duplicates) "), call.progress);
    });
    state.table = state.table->hosting({flag});
    return {std::move(state), quotedName(flag.name)};
}

TableState withoutSentinels(TableState state, const std::vector<std::pair<std::string, std::string>>& sentinels) {
    std::vector<checking::Sentinel> values;
    values.reserve(sentinels.size());
    for (const auto& [column, value] : sentinels) {
        values.push_back({column, Expression::parse(value)});
    }
    const std::vector<ColumnEdit> edits = checking::nullingEdits(state, values);
    runReleased([&](const Call& call) {
        const auto edited = [&](TableRef table) {
            for (const ColumnEdit& edit : edits) {
                table = call.engine.derive({Editing{table, edit}}, call.progress).table;
            }
            // It has no source, since a window that opened that would show the sentinels.
            return LocalEngine::adopt(tableOf(table), "");
        };
        const bool isPlain = state.table == state.stored;
        state.stored = edited(state.stored);
        state.table = isPlain ? state.stored : edited(state.table);
        state.annexed = state.annexed ? state.stored->hosting(state.annexes) : nullptr;
    });
    return state;
}

} // namespace milliard::python
