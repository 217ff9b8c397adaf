#pragma once

#include "app/cli/options.h"
#include "core/aggregate/windows.h"
#include "core/expr/scope.h"

namespace milliard::cli {

/// Prints results as they come, and tells of the rows that are in none.
class AggregateReport {
public:
    /// Since the start.
    struct LeftOut : Windows::LeftOut {
        std::int64_t malformed = 0;
        std::string firstMalformed;
    };

    AggregateReport(const AggregateOptions& options, bool isJson) : m_options(options), m_isJson(isJson) {}

    /// For the names of the keys and the type of the window.
    void describe(const Scope& scope, const std::optional<Expression>& window);

    void show(const Value& window, const Aggregates& results);

    /// Warns at the first of each kind.
    void note(const LeftOut& leftOut);
    void warnOfTotals() const;

private:
    std::vector<std::string> columnNames(std::size_t grouping, const Groups& groups) const;
    void printJson(const Value& window, const Aggregates& results) const;
    void printTables(const Value& window, const Aggregates& results) const;

    const AggregateOptions& m_options;
    bool m_isJson;
    std::vector<std::vector<std::string>> m_keyNames;
    std::optional<ColumnInfo> m_window;
    bool m_hasShown = false;
    LeftOut m_leftOut;
    LeftOut m_shownLeftOut;
};

void warn(std::string_view message);

} // namespace milliard::cli
