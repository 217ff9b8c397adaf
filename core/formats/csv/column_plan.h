#pragma once

#include "core/formats/csv/census.h"
#include "core/table/schema.h"

namespace milliard::csv {

/// Who has said what a column's type is.
enum class Declared : std::uint8_t { Not, ByFile, ByUser };

/// The type in which a column's cells are parsed, and the reasons for it.
struct ColumnPlan {
    ColumnInfo info;
    Declared declared = Declared::Not;
    DateOrder dateOrder = DateOrder::Unknown;
    Census census;
    /// Why the file's declaration was given up.
    std::string doubt;

    /// Brings the type in line with the census, and returns whether the cells must be parsed again for it. Throws
    /// Error if a type that the user has set does not hold them.
    bool settle(const Text& text, const Spelling& spelling);

    /// What the user should know of how it was read.
    std::optional<std::string> warning() const;
};

} // namespace milliard::csv
