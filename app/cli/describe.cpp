// The subcommands that describe a table: info and stats.

#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"
#include "core/expr/compile.h"

#include <fmt/format.h>

namespace milliard::cli {
namespace {

/// The stored ones, and then the virtual ones.
std::vector<ColumnInfo> columnsOf(const Scope& scope) {
    std::vector<ColumnInfo> columns = scope.table().columns;
    const std::vector<std::string> names = scope.names();
    for (const std::string& name : std::span(names).subspan(columns.size())) {
        columns.push_back(scope.describe(Expression::named(name)));
    }
    return columns;
}

TableInfo describe(Context& context, const TableRef& table) {
    TableInfo all = table->info();
    all.columns = columnsOf(Scope(table->info(), context.virtualColumnsOf(table)));
    return all;
}

Json tableJson(const TableInfo& table, std::size_t storedColumns) {
    Json columns = Json::array();
    for (const ColumnInfo& column : table.columns) {
        Json& entry = columns.emplace_back(Json{{"name", column.name},
                                                {"type", column.typeName()},
                                                {"unit", column.unit},
                                                {"ucd", column.ucd},
                                                {"description", column.description}});
        if (!column.isReadable()) {
            entry["unreadable"] = column.unreadableBecause;
        }
        if (columns.size() > storedColumns) {
            entry["virtual"] = true;
        }
    }
    Json header = Json::array();
    for (const HeaderEntry& entry : table.header) {
        header.push_back({{"key", entry.key}, {"value", entry.value}, {"comment", entry.comment}});
    }
    return {{"name", table.name},
            {"rows", table.rows},
            {"description", table.description},
            {"columns", std::move(columns)},
            {"header", std::move(header)}};
}

void printColumns(const TableInfo& table) {
    std::vector<std::vector<std::string>> rows{{"", "column", "type", "unit", "description"}};
    for (const ColumnInfo& column : table.columns) {
        rows.push_back({"", column.name, column.fullTypeName(), column.unit,
                        column.isReadable() ? column.description : "cannot be read: " + column.unreadableBecause});
    }
    printTable(rows, "<<<<<");
}

std::string rounded(double value) {
    return std::isnan(value) ? "null" : fmt::format("{:.8g}", value);
}

std::string shortText(const Value& value) {
    return std::holds_alternative<double>(value) ? rounded(toDouble(value)) : toText(value);
}

} // namespace

void run(Context& context, const InfoOptions& /*options*/) {
    const std::vector<TableRef> tables = context.allTables();
    if (context.options().json) {
        Json list = Json::array();
        for (const TableRef& table : tables) {
            list.push_back(tableJson(describe(context, table), table->info().columns.size()));
        }
        print({{"tables", std::move(list)}});
        return;
    }
    for (const TableRef& table : tables) {
        const TableInfo info = describe(context, table);
        const std::string title =
            fmt::format("{}: {} rows, {} columns", info.name, withCommas(info.rows), info.columns.size());
        fmt::print("{}", table == tables.front() ? "" : "\n");
        printTable({{title, tables.size() > 1 ? "(" + table->source() + ")" : ""}}, "<<");
        if (!info.description.empty()) {
            printTable({{info.description}}, "<");
        }
        printColumns(info);
    }
}

void run(Context& context, const StatsOptions& options) {
    std::vector<std::string> names = options.expressions;
    SummaryRequest request;
    for (const std::string& text : options.expressions) {
        request.expressions.push_back(context.read(text));
        within(text, [&] { return compileNumber(request.expressions.back(), context.table()->info()); });
    }
    const Scope scope = context.scope();
    for (const ColumnInfo& column : columnsOf(scope)) {
        if (options.expressions.empty() && column.isNumeric()) {
            names.push_back(column.name);
            request.expressions.push_back(scope.resolve(Expression::named(column.name)));
        }
    }
    Answer answer;
    std::vector<Quantiles> quantiles;
    std::vector<double> seconds;
    while (std::ssize(seconds) < options.repeat) {
        answer = context.ask(request);
        seconds.push_back(answer.seconds);
        quantiles.clear();
        for (const Expression& expression :
             std::span(request.expressions).first(options.quantiles.empty() ? 0 : names.size())) {
            const Answer ranked = context.ask(QuantilesRequest{expression, options.quantiles});
            quantiles.push_back(*ranked.as<Quantiles>());
            seconds.back() += ranked.seconds;
        }
    }
    const auto summary = answer.as<Summary>();

    Json columns = Json::array();
    std::vector<std::vector<std::string>> rows{{"column", "count", "min", "max", "mean", "std"}};
    for (const double share : options.quantiles) {
        rows[0].push_back(fmt::format("{:g}%", 100 * share));
    }
    for (std::size_t index = 0; index < names.size(); ++index) {
        const ColumnSummary& column = summary->columns[index];
        columns.push_back({{"name", names[index]},
                           {"count", column.count},
                           {"min", jsonOf(column.min)},
                           {"max", jsonOf(column.max)},
                           {"mean", column.mean},
                           {"std", column.deviation}});
        rows.push_back({names[index], withCommas(column.count), shortText(column.min), shortText(column.max),
                        rounded(column.mean), rounded(column.deviation)});
        for (std::size_t place = 0; place < options.quantiles.size(); ++place) {
            columns.back()["quantiles"].push_back(jsonOf(quantiles[index].values[place]));
            rows.back().push_back(shortText(quantiles[index].values[place]));
        }
    }
    if (context.options().json) {
        Json result{{"rows", summary->rows}, {"columns", std::move(columns)}};
        if (options.repeat > 1) {
            result["seconds"] = seconds;
        }
        print(result);
    } else {
        fmt::print("{} rows\n", withCommas(summary->rows));
        printTable(rows, "<" + std::string(rows[0].size() - 1, '>'));
    }
}

} // namespace milliard::cli
