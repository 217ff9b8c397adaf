#include "app/cli/aggregate/task.h"

#include "core/base/error.h"
#include "core/document/typed.h"
#include "core/expr/compile.h"

namespace milliard::cli {

std::vector<std::string> keyTexts(const Scope& scope, const std::string& text) {
    return std::ranges::count(scope.names(), text) > 0 ? std::vector{text} : splitAtCommas(text);
}

AggregateTask AggregateTask::read(const Scope& scope, const AggregateOptions& options, const std::string& where) {
    const auto readAs = [&](const std::string& text, const auto& compileAs) {
        return within(text, [&] {
            Expression expression = scope.resolve(scope.read(text));
            compileAs(expression, scope.table());
            return expression;
        });
    };

    AggregateTask task{{.memoryBytes = options.memoryBytes, .allowsPhantoms = !options.forbidsPhantoms}};
    for (const std::string& text : options.groupings) {
        std::ranges::transform(keyTexts(scope, text), std::back_inserter(task.request.groupings.emplace_back()),
                               [&](const std::string& key) { return readAs(key, compile); });
    }
    if (!options.statistics.empty()) {
        task.request.statistics.clear();
    }
    for (const std::string& text : options.statistics) {
        within(text, [&] {
            Statistic& statistic = task.request.statistics.emplace_back(Statistic::parse(text));
            for (Expression& argument : statistic.arguments) {
                argument = scope.resolve(argument);
                (statistic.kind == Statistic::Kind::Count ? compile : compileNumber)(argument, scope.table());
            }
        });
    }
    if (!options.window.empty()) {
        task.window = readAs(options.window, compileNumber);
    }
    if (!where.empty()) {
        task.where = readAs(where, compileCondition);
    }
    return task;
}

bool AggregateTask::uses(const ColumnInfo& column) const {
    const auto mentions = [&](const Expression& expression) { return expression.mentions(column.name); };
    const auto anyMentions = [&](const std::vector<Expression>& list) { return std::ranges::any_of(list, mentions); };
    return std::ranges::any_of(request.groupings, anyMentions) ||
           std::ranges::any_of(request.statistics, anyMentions, &Statistic::arguments) ||
           (window && mentions(*window)) || (where && mentions(*where));
}

} // namespace milliard::cli
