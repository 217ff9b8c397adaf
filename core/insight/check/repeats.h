#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"

namespace milliard::checking {

/// The values of a key that several of the rows that a table's filter keeps have. Nulls are no values.
struct Repeats {
    std::int64_t distinct = 0;
    std::int64_t repeated = 0;
    /// Those that have a repeated value, and the most that have any one.
    std::int64_t rows = 0;
    std::int64_t most = 0;
    /// The condition for those rows, if the values are few.
    std::optional<Expression> listed;

    /// The rows with a value, and a row for each of those values.
    Extract among;
    Expression resolvedKey;
    TableRef groups;

    /// `key` is not resolved. Both functions block, and throw Error and Cancelled.
    static Repeats of(Engine& engine, const TableState& table, const Expression& key, const Progress& progress);

    /// A column that is true in those rows, however many they are.
    Guest flag(Engine& engine, std::string name, const Progress& progress) const;
};

} // namespace milliard::checking
