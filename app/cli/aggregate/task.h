#pragma once

#include "app/cli/options.h"
#include "core/aggregate/aggregates.h"
#include "core/expr/scope.h"

namespace milliard::cli {

/// The options of `aggregate`, checked against a table and resolved.
struct AggregateTask {
    /// Throws Error.
    static AggregateTask read(const Scope& scope, const AggregateOptions& options, const std::string& where);

    bool uses(const ColumnInfo& column) const;

    AggregateRequest request;
    std::optional<Expression> window;
    std::optional<Expression> where;
};

/// The keys in the text of one --by.
std::vector<std::string> keyTexts(const Scope& scope, const std::string& text);

} // namespace milliard::cli
