#include "app/python/native/tables.h"

#include "app/python/native/reading.h"
#include "core/document/degree_columns.h"
#include "core/document/script_word.h"
#include "core/document/sky_columns.h"
#include "core/engine/local_engine.h"
#include "core/engine/local_snapshot.h"
#include "core/expr/compile.h"
#include "core/formats/formats.h"
#include "core/formats/truncation.h"
#include "core/query/adql.h"
#include "core/remote/downloads.h"
#include "core/remote/federation/federation.h"
#include "core/routing/destinations.h"

#include <fmt/ranges.h>

namespace milliard::python {
namespace {

TableState stateOf(const Call& call, const Engine::Opened& opened, std::string title) {
    return {.table = opened.table,
            .title = std::move(title),
            .warnings = opened.warnings,
            .virtualColumns = degreeColumns(call.engine, opened.table, call.progress)};
}

template <class Choice>
Choice choiceAmong(std::span<const std::string_view> names, const std::string& name, std::string_view what) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        fail("{} must be one of {}", what, fmt::join(names, ", "));
    }
    return static_cast<Choice>(found - names.begin());
}

/// Its origin tells of the query, and of any truncation.
Engine::Opened fetched(const Call& call, const remote::Federated& made) {
    auto table = std::make_shared<Table>(*tableOf(made.result.table));
    table->info.origin = remote::FetchedRows(call.engine, made.result, made.provenance, call.progress).info().origin;
    Texts warnings = made.warnings;
    if (const std::string cause = truncationOf(table->info); !cause.empty()) {
        warnings.push_back(cause);
    }
    return {LocalEngine::adopt(std::move(table), ""), warnings};
}

Engine::Opened resultOfQuery(const Call& call, const std::string& text, const std::vector<TableState>& tables,
                             const std::string& tap, const Texts& nodes) {
    if (!tap.empty()) {
        return fetched(call, remote::queryArchive(call.engine, call.executor, tap, {text}, remote::offersOf(tables),
                                                  call.progress));
    }
    if (remote::isFederated(text)) {
        remote::FederatedQuery query{.adql = text, .localTables = tables};
        std::ranges::transform(nodes, std::back_inserter(query.nodes), remote::Node::read);
        return fetched(call, remote::runFederated(call.engine, call.executor, query, call.progress));
    }
    const adql::PreparedQuery::Outcome outcome =
        adql::PreparedQuery(text, tables).run(call.engine, adql::PreparedQuery::SkyIndexes::UseExisting, call.progress);
    Engine::Opened made = call.engine.derive({outcome.result}, call.progress);
    made.warnings.insert(made.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
    return made;
}

} // namespace

TableState openTable(const std::string& source) {
    return released([&](const Call& call) {
        // The working folder may be another by the time that a window opens it too.
        const Source whole = Source::parse(source).absolute();
        const Engine::Opened opened = openingEngine().openFirst(whole.text(), call.progress);
        TableState state =
            stateOf(call, opened, opened.table->abilities().isHere ? whole.stem() : opened.table->info().name);
        for (const ColumnInfo& column : state.info().columns) {
            if (!column.isReadable()) {
                state.warnings.push_back(
                    fmt::format("left out the column {}: {}", quotedName(column.name), column.unreadableBecause));
            }
        }
        return state;
    });
}

void requireUnusedName(const TableState& state, const std::string& name) {
    if (name.empty()) {
        fail("a column needs a name");
    }
    if (std::ranges::count(state.scope().names(), name) > 0) {
        fail("{} has a column {} already", state.title, quotedName(name));
    }
}

TableState withVirtualColumn(TableState state, const std::string& name, const std::string& expression) {
    requireUnusedName(state, name);
    state.virtualColumns.push_back({name, readNameOrFormula(state.scope(), expression)});
    return state;
}

TableState narrowed(TableState state, const std::string& condition) {
    const Scope scope = state.scope();
    const Expression expression = readNameOrFormula(scope, condition);
    within(condition, [&] { return compileCondition(scope.resolve(expression), scope.table()); });
    state.filter = Filter{*state.where(expression)};
    return state;
}

TableState copyRows(const TableState& state, const std::optional<Texts>& columns, std::int64_t limit) {
    Sorting sorting{{state.table, state.where(), columnsFor(state, columns)}, {}, limit};
    for (Definition& column : sorting.from.columns) {
        if (std::ranges::count(sorting.from.columns, column.name, &Definition::name) > 1) {
            fail("two columns would be named {}", quotedName(column.name));
        }
        column.expression = state.scope().resolve(column.expression);
    }
    return released([&](const Call& call) {
        const Engine::Opened made = call.engine.derive({sorting}, call.progress);
        return TableState{.table = made.table, .title = state.title, .warnings = made.warnings};
    });
}

TableState matchTables(const TableState& left, const TableState& right, const std::string& radius,
                       const std::string& find, const std::string& keep, const Texts& leftPosition,
                       const Texts& rightPosition) {
    const Matching matching{readSkySide(left.extract({}), left.scope(), {leftPosition}),
                            readSkySide(right.extract({}), right.scope(), {rightPosition}), readRadius(radius),
                            choiceAmong<Find>(findNames, find, "find"), choiceAmong<Keep>(keepNames, keep, "keep")};
    return released([&](const Call& call) {
        const Engine::Opened made = call.engine.derive({matching}, call.progress);
        return TableState{.table = made.table, .title = left.title + " × " + right.title, .warnings = made.warnings};
    });
}

TableState runQuery(const std::string& text, const std::map<std::string, TableState>& tables, const std::string& tap,
                    const Texts& nodes) {
    std::vector<TableState> named;
    for (const auto& [name, state] : tables) {
        named.emplace_back(state).title = name;
    }
    return released([&](const Call& call) {
        try {
            return stateOf(call, resultOfQuery(call, text, named, tap, nodes), "result");
        } catch (const ExpressionError& error) {
            throw Error(adql::describe(error, text));
        }
    });
}

void exportRows(const TableState& state, const std::string& file, const std::optional<Texts>& columns, bool replaces) {
    const IfExists ifExists = replaces ? IfExists::Replace : IfExists::Refuse;
    const QueriedRows::Choice choice{columnsFor(state, columns), state.where()};
    runReleased([&](const Call& call) {
        checkAnyDestination(file, ifExists);
        writeAnywhere(QueriedRows(call.engine, state.table, state.scope(), choice, call.progress), file, ifExists,
                      call.executor, call.progress);
    });
}

Texts scriptFor(const TableState& state, const std::string& title, const std::optional<std::string>& x,
                const std::optional<std::string>& y) {
    const auto wordFor = [&](const std::string& text) {
        return scriptWord(readNameOrFormula(state.scope(), text).text());
    };
    const std::string view = !x  ? ""
                             : y ? fmt::format("density x {} y {}", wordFor(*x), wordFor(*y))
                                 : "histogram x " + wordFor(*x);
    const std::string& source = state.table->source();
    if (source.empty()) {
        return {};
    }
    // What a database gives, or a file that has changed, may be other rows by now.
    const Source parsed = Source::parse(source);
    if (!parsed.isFar() && (!parsed.scheme().empty() || FileStamp::of(parsed) != state.table->stamp())) {
        return {};
    }
    Texts lines{fmt::format("open {} named {}{}", scriptWord(source), scriptWord(title), x ? " bare" : "")};
    for (const Definition& column : state.virtualColumns) {
        lines.push_back(fmt::format("column {} = {}", scriptWord(column.name), scriptWord(column.expression.text())));
    }
    if (state.filter) {
        const std::string name = scriptWord("the rows from Python");
        lines.insert(lines.end(), {fmt::format("select {} {}", name, scriptWord(state.filter->condition.text())),
                                   "keep " + name, "remove " + name});
    }
    lines.push_back(view);
    return lines;
}

} // namespace milliard::python
