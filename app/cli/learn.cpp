// The subcommands cluster and classify.

#include "app/cli/columns.h"
#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"
#include "core/engine/derived/learning/learning.h"
#include "core/engine/derived/learning/learning_report.h"
#include "core/engine/queried_rows.h"

namespace milliard::cli {
namespace {

Learning learningOf(Context& context, const LearnOptions& options) {
    Learning learning = options.settings;
    learning.table = context.table();
    learning.where = context.where();
    for (const std::string& list : options.features) {
        for (const std::string& text : splitAtCommas(list)) {
            learning.features.push_back(context.read(text));
        }
    }
    if (learning.classifies()) {
        learning.classes = context.read(options.classes);
    }
    if (options.wantsProbability && learning.method == Learning::Method::KMeans) {
        fail("k-means gives no probabilities; gmm does");
    }
    learntColumns(learning);
    return learning;
}

/// As after a match, the new column keeps its name, and one that has it already gets another.
void addLearntColumn(TableState& table, std::vector<Definition>& columns, const TableRef& learnt,
                     const std::string& source, const std::string& name) {
    for (Definition& column : columns) {
        if (equalIgnoringCase(column.name, name)) {
            const std::string other = table.unusedName(column.name + "_");
            fmt::print(stderr, "milliard: warning: the column {} is written as {}\n", quotedName(column.name),
                       quotedName(other));
            column.name = other;
        }
    }
    columns.push_back({name, table.addAnnex({.name = name, .source = learnt, .condition = Expression::named(source)})});
}

} // namespace

void run(Context& context, const LearnOptions& options) {
    context.checkOutput();
    Learning learning = learningOf(context, options);
    std::vector<Definition> columns = chosenColumns(context, options.columns);
    if (!learning.table->abilities().isHere) {
        const Extract all{learning.table, std::exchange(learning.where, {}), storedColumns(learning.table->info())};
        learning.table = context.derive({Sorting{all}}, "copying");
    }
    const TableRef learnt = context.derive({learning}, "learning");
    TableState table{.table = learning.table, .virtualColumns = context.virtualColumnsOf(learning.table)};
    const std::string name = learning.classifies() ? "class" : "cluster";
    addLearntColumn(table, columns, learnt, "label", name);
    if (options.wantsProbability) {
        addLearntColumn(table, columns, learnt, "probability", name + "_probability");
    }
    const QueriedRows rows(context.engine(), table.table, table.scope(), {columns, learning.where},
                           context.progress("counting"));
    const LearningReport report = LearningReport::of(learnt->info());
    if (context.options().json) {
        context.write(rows);
        Json json{{"file", context.options().output}};
        json.update(report.json());
        print(json);
        return;
    }
    context.writeAndReport(rows);
    fmt::print(context.options().output == "-" ? stderr : stdout, "{}\n{}", learnt->info().description,
               learning.classifies() ? report.scoresText() : "");
}

} // namespace milliard::cli
