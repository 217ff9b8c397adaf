// The subcommands that write a table: convert, join, match and demo.

#include "app/cli/columns.h"
#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"
#include "core/engine/queried_rows.h"

namespace milliard::cli {
namespace {

void writeDerived(Context& context, const Derivation& derivation, std::string label) {
    const TableRef made = context.derive(derivation, std::move(label));
    context.writeAndReport(QueriedRows(context.engine(), made, Scope(made->info()), {storedColumns(made->info())},
                                       context.progress("counting")));
}

Extract extractOf(Context& context) {
    context.checkOutput();
    return {context.table(), context.where(), readableColumns(context.table())};
}

struct TwoTables {
    TwoTables(Context& context, const PairOptions& options)
        : left(extractOf(context)), right{context.open(options.second)},
          rightScope(right.table->info(), context.virtualColumnsOf(right.table)) {
        right.columns = readableColumns(right.table);
        if (!options.secondWhere.empty()) {
            right.where = rightScope.resolve(readTyped(rightScope, options.secondWhere));
        }
    }

    Extract left;
    Extract right;
    Scope rightScope;
};

} // namespace

void run(Context& context, const ConvertOptions& options) {
    context.checkOutput();
    const QueriedRows::Choice choice{chosenColumns(context, options.columns), context.where(), options.limit};
    if (options.sortKeys.empty()) {
        context.writeAndReport(
            QueriedRows(context.engine(), context.table(), context.scope(), choice, context.progress("counting")));
        return;
    }
    Sorting sorting{{context.table(), choice.where, choice.columns}, {}, options.limit};
    for (Definition& column : sorting.from.columns) {
        if (std::ranges::count(choice.columns, column.name, &Definition::name) > 1) {
            fail("two columns would be named {}", quotedName(column.name));
        }
        column.expression = context.scope().resolve(column.expression);
    }
    for (const std::string& key : options.sortKeys) {
        sorting.keys.push_back({context.read(key), options.isDescending});
    }
    writeDerived(context, {sorting}, "sorting");
}

void run(Context& context, const JoinOptions& options) {
    const TwoTables two(context, options);
    Joining joining{two.left, two.right, {}, options.tolerance, options.keep};
    for (const std::string& key : options.keys) {
        joining.keys.push_back(readJoinKey(context.scope(), two.rightScope, key));
    }
    writeDerived(context, {joining}, "joining");
}

void run(Context& context, const MatchOptions& options) {
    const TwoTables two(context, options);
    writeDerived(context,
                 {Matching{readSkySide(two.left, context.scope(), options.left),
                           readSkySide(two.right, two.rightScope, options.right),
                           options.radius.value_or(halfTurnInArcsec), options.find, options.keep}},
                 "matching");
}

void run(Context& context, const DemoOptions& options) {
    context.checkOutput();
    context.writeAndReport(*makeDemo(options, context.executor()));
}

} // namespace milliard::cli
