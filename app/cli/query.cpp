#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/engine/queried_rows.h"
#include "core/query/adql.h"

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
    fmt::print("]}}\n");
}

void writeResult(Context& context, const Sorting& last) {
    const bool isStreamed = last.keys.empty() && last.offset == 0 && last.limit == INT64_MAX;
    const TableRef table = isStreamed ? last.from.table : context.derive({last}, "sorting");
    const QueriedRows::Choice choice = isStreamed ? QueriedRows::Choice{last.from.columns, last.from.where}
                                                  : QueriedRows::Choice{storedColumns(table->info())};
    const QueriedRows rows(context.engine(), table, Scope(table->info()), choice, context.progress("counting"));
    if (!context.options().json || context.options().output != "-") {
        context.writeAndReport(rows);
        return;
    }
    printRows(rows, context.progress("writing"));
}

} // namespace

void run(Context& context, const QueryOptions& options) {
    try {
        adql::checkSyntax(options.text, options.userFunctions);
        if (options.onlyChecks) {
            context.options().json ? print({{"valid", true}}) : fmt::print("the query is valid ADQL\n");
            return;
        }
        if (!options.explains && context.options().output != "-") {
            context.checkOutput();
        }
        std::vector<TableState> tables(options.tables.size());
        std::ranges::transform(options.tables, tables.begin(), std::bind_front(&Context::openNamed, &context));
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
