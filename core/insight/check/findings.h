#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"

namespace milliard::checking {

/// Something that is amiss in one column.
struct Finding {
    /// The gravest first.
    enum class Kind : std::uint8_t { Sentinel, Duplicates, FloatIds, Coordinate, Constant, Empty };

    Kind kind = Kind::Sentinel;
    std::string column;
    /// The number that its selection holds.
    std::int64_t rows = 0;
    /// For people. It follows the column's name.
    std::string text;
    /// Not resolved. There is none for duplicates that are too many to list.
    std::optional<Expression> condition;
    /// The sentinel, the constant, or the number of ids that repeat.
    Value value;
    /// Of duplicates: the column without its sentinels.
    Expression key;

    /// Constant and empty columns only take up room.
    bool isFault() const { return kind < Kind::Constant; }
};

/// As JSON and Python spell them, in the order of the enumeration.
inline constexpr std::array<std::string_view, 6> findingKinds{"sentinel",   "duplicates", "float_ids",
                                                              "coordinate", "constant",   "empty"};

struct Findings {
    /// How many were checked.
    std::int64_t rows = 0;
    /// By kind, and then in the order of the columns.
    std::vector<Finding> each;
    /// What was let pass, and why.
    std::vector<std::string> remarks;

    /// "3 findings".
    std::string tally() const;
    /// A numbered list, in whole lines.
    std::string text() const;
};

/// Of the rows that the table's filter keeps. Blocks; throws Error and Cancelled.
Findings checkTable(Engine& engine, const TableState& table, const Progress& progress);

} // namespace milliard::checking
