#include "app/cli/aggregate/report.h"
#include "app/cli/aggregate/stream.h"
#include "app/cli/aggregate/task.h"
#include "app/cli/subcommands.h"
#include "core/engine/derivation.h"

namespace milliard::cli {
namespace {

/// Nulls aside.
bool neverFalls(Context& context, const AggregateTask& task) {
    bool hasFallen = false;
    Value latest;
    context.engine().await({context.table(), task.where, RowsRequest{{*task.window}}, false, false},
                           context.progress("checking the order"), [&](const Batch& batch) {
                               const Chunk& windows = batch.columns[0];
                               for (std::size_t row = 0; row < batch.rows && !hasFallen; row = endOfRun(windows, row)) {
                                   if (const Value window = valueAt(windows, row); window != Value()) {
                                       hasFallen = latest != Value() && isEarlier(window, latest);
                                       latest = window;
                                   }
                               }
                           });
    return !hasFallen;
}

/// The same stream of rows in another order.
Query sortedBy(Context& context, const Query& rows, const Expression& key) {
    Sorting sorting{{rows.table, rows.where}, {{key}}};
    RowsRequest request;
    for (const Expression& expression : std::get<RowsRequest>(rows.request).expressions) {
        const std::string name = fmt::format("input{}", request.expressions.size());
        sorting.from.columns.push_back({name, expression});
        request.expressions.push_back(Expression::named(name));
    }
    return {context.derive({sorting}, "sorting"), std::nullopt, request, false, false};
}

/// All of a table's rows are there from the start, so none is late: they are taken in the order of their windows.
void aggregateWindows(Context& context, const AggregateOptions& options, const AggregateTask& task,
                      AggregateReport& report) {
    const TableRef& table = context.table();
    std::optional<Windows> windows;
    windows.emplace(task.request, task.window, table->info(), options.stallMilliseconds / 1000,
                    [&](const Value& window, const Aggregates& results) {
                        report.note({windows->leftOut()});
                        report.show(window, results);
                    });
    const Query inOrder{table, task.where, RowsRequest{windows->inputs()}, false, false};
    context.engine().await(neverFalls(context, task) ? inOrder : sortedBy(context, inOrder, *task.window),
                           context.progress("scanning"), [&](const Batch& batch) { windows->add(batch.columns); });
    windows->showSoFar();
    report.note({windows->leftOut()});
    report.warnOfTotals();
}

} // namespace

void run(Context& context, const AggregateOptions& options) {
    if (options.follows || context.options().source == "-") {
        aggregateStream(context, options);
        return;
    }
    const AggregateTask task = AggregateTask::read(context.scope(), options, context.options().where);
    AggregateReport report(options, context.options().json);
    report.describe(context.scope(), task.window);
    if (task.window) {
        aggregateWindows(context, options, task, report);
    } else {
        report.show({}, *context.ask(task.request).as<Aggregates>());
    }
    clearProgress();
}

} // namespace milliard::cli
