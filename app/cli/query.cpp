#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/engine/queried_rows.h"
#include "core/query/adql.h"

#include "core/formats/truncation.h"
#include "core/remote/downloads.h"
#include "core/remote/federation/federation.h"
#include <fmt/ranges.h>

namespace milliard::cli {
namespace {

void printWarnings(std::span<const std::string> warnings) {
    clearProgress();
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "milliard: warning: {}\n", warning);
    }
}

Json cellOf(const ColumnInfo& column, const Chunk& values, std::size_t row) {
    Json cell = Json::array();
    for (std::size_t index = row * column.valuesPerRow(); cell.size() < column.valuesPerRow(); ++index) {
        const bool isTime = column.type == DataType::Time && !values.isNull(index);
        cell.push_back(
            jsonOf(isTime ? timeText(values.values<std::int64_t>()[index], column.timeUnit) : valueAt(values, index)));
    }
    return column.isArray() ? cell : cell[0];
}

/// One object, which is never whole in memory.
void printRows(const RowSource& rows, const Progress& progress) {
    const auto dumped = [](const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); };
    const std::vector<ColumnInfo>& columns = rows.info().columns;
    std::vector<std::size_t> places;
    Json names;
    for (const ColumnInfo& column : columns) {
        places.push_back(names.size());
        names.push_back(column.name);
    }
    fmt::print(R"({{"columns":{},"rows":[)", dumped(names));
    std::string_view comma;
    rows.read(
        places,
        [&](std::size_t count, std::span<const Chunk> chunks) {
            for (std::size_t row = 0; row < count; ++row) {
                Json cells;
                for (const std::size_t place : places) {
                    cells.push_back(cellOf(columns[place], chunks[place], row));
                }
                fmt::print("{}{}", std::exchange(comma, ","), dumped(cells));
            }
        },
        progress);
    const std::string cause = truncationOf(rows.info());
    fmt::print("]{}}}\n", cause.empty() ? "" : R"(,"truncated":)" + dumped(cause));
}

void writeRows(Context& context, const RowSource& rows) {
    context.options().json&& context.options().output == "-" ? printRows(rows, context.progress("writing"))
                                                             : context.writeAndReport(rows);
}

void writeResult(Context& context, const Sorting& last) {
    const bool isStreamed = last.keys.empty() && last.offset == 0 && last.limit == INT64_MAX;
    const TableRef table = isStreamed ? last.from.table : context.derive({last}, "sorting");
    const QueriedRows::Choice choice = isStreamed ? QueriedRows::Choice{last.from.columns, last.from.where}
                                                  : QueriedRows::Choice{storedColumns(table->info())};
    writeRows(context,
              QueriedRows(context.engine(), table, Scope(table->info()), choice, context.progress("counting")));
}

void printSteps(const Context& context, const remote::Federated& made) {
    const std::vector<std::string> lines = remote::describe(made.steps);
    if (!context.options().json) {
        fmt::print("{}\n", fmt::join(lines, "\n"));
        return;
    }
    Json steps = Json::array();
    std::uint64_t bytes = 0;
    for (const remote::Step& step : made.steps) {
        bytes += step.traffic.sent + step.traffic.received;
        steps.push_back({{"step", step.kindName()},
                         {"table", step.table},
                         {"node", step.address.empty() ? Json() : Json(step.address)},
                         {"way", step.way},
                         {"rows", step.rows},
                         {"rows_sent", step.rowsSent},
                         {"rows_spared", step.rowsSpared},
                         {"rows_received", step.rowsReceived},
                         {"bytes_sent", step.traffic.sent},
                         {"bytes_received", step.traffic.received},
                         {"adql", step.adql}});
    }
    print({{"plan", lines}, {"steps", steps}, {"bytes", bytes}, {"rows", made.result.table->info().rows}});
}

remote::Federated askServices(Context& context, const QueryOptions& options, const std::vector<TableState>& tables) {
    if (!options.tap.empty()) {
        const remote::TapQuery query{options.text, options.isAsync,
                                     options.maxRows >= 0 ? std::optional(options.maxRows) : std::nullopt};
        return remote::queryArchive(context.engine(), context.executor(), options.tap, query, remote::offersOf(tables),
                                    context.progress("querying"));
    }
    remote::FederatedQuery query{.adql = options.text, .localTables = tables, .isAsync = options.isAsync};
    std::ranges::transform(options.nodes, std::back_inserter(query.nodes), remote::Node::read);
    return remote::runFederated(context.engine(), context.executor(), query, context.progress("querying"));
}

void runAtServices(Context& context, const QueryOptions& options, const std::vector<TableState>& tables) {
    remote::Federated made = askServices(context, options, tables);
    const remote::FetchedRows rows(context.engine(), made.result, made.provenance, context.progress("counting"));
    if (const std::string cause = truncationOf(rows.info()); !cause.empty()) {
        made.warnings.push_back(cause);
    }
    printWarnings(made.warnings);
    if (!options.explains) {
        writeRows(context, rows);
        return;
    }
    if (context.options().output != "-") {
        context.write(rows);
    }
    printSteps(context, made);
}

} // namespace

void run(Context& context, const QueryOptions& options) {
    try {
        const bool isFederated = remote::isFederated(options.text) && options.tap.empty();
        const bool isRemote = isFederated || !options.tap.empty();
        if (isFederated) {
            remote::checkFederated(options.text);
        }
        // A service may have a dialect of its own.
        if (!isRemote || options.onlyChecks) {
            adql::checkSyntax(options.text, options.userFunctions);
        }
        if (options.onlyChecks) {
            context.options().json ? print({{"valid", true}}) : fmt::print("the query is valid ADQL\n");
            return;
        }
        if ((isRemote || !options.explains) && context.options().output != "-") {
            context.checkOutput();
        }
        std::vector<TableState> tables(options.tables.size());
        std::ranges::transform(options.tables, tables.begin(), std::bind_front(&Context::openNamed, &context));
        if (isRemote) {
            runAtServices(context, options, tables);
            return;
        }
        if (tables.empty()) {
            fail("the query needs its tables; give each as --table NAME=SOURCE");
        }

        const adql::PreparedQuery query(options.text, tables, options.userFunctions);
        if (options.explains) {
            printWarnings(query.warnings());
            context.options().json ? print({{"plan", query.explain()}})
                                   : fmt::print("{}\n", fmt::join(query.explain(), "\n"));
            return;
        }
        const adql::PreparedQuery::Outcome outcome =
            query.run(context.engine(), adql::PreparedQuery::SkyIndexes::UseExisting, context.progress("querying"));
        printWarnings(outcome.warnings);
        writeResult(context, outcome.result);
    } catch (const ExpressionError& error) {
        throw Error(adql::describe(error, options.text));
    }
}

} // namespace milliard::cli
