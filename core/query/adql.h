#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"
#include "core/expr/expression.h"

namespace milliard::adql {

struct Plan;
struct Statement;

/// Throws ExpressionError unless `text` is ADQL. It looks for no table. `userFunctions` are an archive's own.
void checkSyntax(std::string_view text, std::span<const std::string> userFunctions = {});

/// The cause, with its line and character, for where the text cannot be underlined.
std::string describe(const ExpressionError& error, std::string_view text);

/// A query whose names and types have been checked against some tables.
class PreparedQuery {
public:
    /// The tables go by their titles. It reads no row, and throws ExpressionError.
    PreparedQuery(std::string_view text, std::span<const TableState> tables,
                  std::span<const std::string> userFunctions = {});
    PreparedQuery(const Statement& statement, std::span<const TableState> tables);

    const std::vector<std::string>& warnings() const;
    /// A line for each step.
    std::vector<std::string> explain() const;

    struct Outcome {
        /// The last step, which is left to the caller: one that writes a file can often spare the copy.
        Sorting result;
        std::vector<std::string> warnings;
    };
    /// A cone uses a large table's sky index. Making one costs a few scans, which pays only if more cones follow.
    enum class SkyIndexes : bool { UseExisting, Make };

    /// Blocks; throws Error and Cancelled.
    Outcome run(Engine& engine, SkyIndexes indexes, const Progress& progress) const;

private:
    std::shared_ptr<const Plan> m_plan;
};

} // namespace milliard::adql
