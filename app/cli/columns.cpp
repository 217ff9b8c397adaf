#include "app/cli/columns.h"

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

} // namespace

std::vector<Definition> readableColumns(const TableRef& table) {
    for (const ColumnInfo& column : table->info().columns) {
        if (!column.isReadable()) {
            fmt::print(stderr, "milliard: warning: left out the column {}: {}\n", quotedName(column.name),
                       column.unreadableBecause);
        }
    }
    return storedColumns(table->info());
}

std::vector<Definition> chosenColumns(Context& context, const std::vector<std::string>& texts) {
    std::vector<Definition> columns(texts.size());
    std::ranges::transform(texts, columns.begin(), std::bind_front(columnFor, std::ref(context)));
    return texts.empty() ? readableColumns(context.table()) : columns;
}

} // namespace milliard::cli
