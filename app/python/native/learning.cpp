#include "app/python/native/learning.h"

#include "app/python/native/own_columns.h"
#include "app/python/native/reading.h"
#include "app/python/native/tables.h"
#include "core/document/learnt_columns.h"
#include "core/engine/local_snapshot.h"

namespace milliard::python {

std::tuple<TableState, py::str, std::string>
learnColumns(TableState state, const Texts& features, const std::string& method,
             const std::optional<std::string>& classes, const std::optional<std::string>& background,
             const std::map<std::string, std::int64_t>& settings, const std::optional<std::string>& name) {
    Learning typed{.method =
                       static_cast<Learning::Method>(std::ranges::find(methodNames, method) - methodNames.begin()),
                   .background = background,
                   .isScaled = settings.at("scaled") != 0,
                   .seed = settings.at("seed"),
                   .fittedRows = settings.at("sample"),
                   .clusters = settings.at("clusters"),
                   .leastSize = settings.at("min_size"),
                   .neighbours = settings.at("neighbours"),
                   .trees = settings.at("trees"),
                   .takesLeaves = settings.at("leaves") != 0};
    for (const std::string& feature : features) {
        typed.features.push_back(readNameOrFormula(state.scope(), feature));
    }
    if (classes) {
        typed.classes = readNameOrFormula(state.scope(), *classes);
    }
    const Learning learning = learningOn(state, {}, typed);
    const std::string column = name.value_or(usualLearntName(state, learning));
    const std::vector<std::string> names = learntNames(learning, column);
    std::ranges::for_each(names, std::bind_front(requireUnusedName, state));
    const Engine::Opened learnt =
        released([&](const Call& call) { return call.engine.derive({learning}, call.progress); });
    for (std::size_t place = 0; place < names.size(); ++place) {
        ColumnInfo info = learnt.table->info().columns[place];
        info.name = names[place];
        state = withStoredColumn(std::move(state), info, tableOf(learnt.table)->columns[place]);
    }
    state.warnings = learnt.warnings;
    return {std::move(state), textOf(learnt.table->info().description), learnt.table->info().header.at(0).value};
}

} // namespace milliard::python
