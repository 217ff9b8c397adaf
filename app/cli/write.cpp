// The subcommands that write a table: convert and demo.

#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"
#include "core/engine/queried_rows.h"

namespace milliard::cli {
namespace {

/// From NAME or NAME=EXPR. A column's own name may hold an equals sign, or look like arithmetic.
Definition columnFor(Context& context, const std::string& text) {
    if (std::ranges::count(context.scope().names(), text) > 0) {
        return {text, Expression::named(text)};
    }
    const std::size_t equals = text.find('=');
    const bool isNamed = equals != std::string::npos && equals > 0 && text.find("==") != equals &&
                         std::string_view("<>!/").find(text[equals - 1]) == std::string_view::npos;
    if (isNamed) {
        return {std::string(trimmed(text.substr(0, equals))), context.read(text.substr(equals + 1))};
    }
    const Expression expression = context.read(text);
    return {context.scope().describe(expression).name, expression};
}

void writeAndReport(Context& context, const RowSource& rows) {
    context.write(rows);
    const std::string& output = context.options().output;
    if (context.options().json) {
        print({{"file", output}, {"rows", rows.info().rows}});
    } else if (output != "-") {
        fmt::print("wrote {} rows to {}\n", withCommas(rows.info().rows), output);
    }
}

} // namespace

void run(Context& context, const ConvertOptions& options) {
    context.checkOutput();
    QueriedRows::Choice choice{.where = context.where(), .limit = options.limit};
    for (const std::string& text : options.columns) {
        choice.columns.push_back(columnFor(context, text));
    }
    if (options.columns.empty()) {
        const TableInfo& table = context.table()->info();
        choice.columns = storedColumns(table);
        for (const ColumnInfo& column : table.columns) {
            if (!column.isReadable()) {
                fmt::print(stderr, "milliard: warning: left out the column {}: {}\n", quotedName(column.name),
                           column.unreadableBecause);
            }
        }
    }
    writeAndReport(
        context, QueriedRows(context.engine(), context.table(), context.scope(), choice, context.progress("counting")));
}

void run(Context& context, const DemoOptions& options) {
    context.checkOutput();
    writeAndReport(context, *makeDemo(options, context.executor()));
}

} // namespace milliard::cli
