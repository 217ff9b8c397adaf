#pragma once

#include "core/document/workspace.h"

namespace milliard::adql {

struct Completions {
    struct Choice {
        std::string text;
        /// Shown beside it.
        std::string hint;
    };

    /// Each takes the place of the bytes from here to the cursor.
    std::size_t start = 0;
    /// Those that begin with what was typed come before those that only hold it.
    std::vector<Choice> choices;
};

/// The names of an archive, as a query spells them.
struct Vocabulary {
    std::vector<Completions::Choice> tables;
    std::vector<Completions::Choice> columns;
};

/// What may go on at byte `cursor` of a half-typed query.
Completions completionsAt(std::string_view text, std::size_t cursor, std::span<const TableState> tables,
                          const Vocabulary& archive = {});

} // namespace milliard::adql
