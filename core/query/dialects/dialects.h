#pragma once

#include "core/document/workspace.h"

// A resolved condition in other languages, true for the same rows. What cannot be said is refused with an Error.
namespace milliard {

/// A whole query, on a table of that name.
std::string asAdql(const Expression& condition, const TableInfo& table, std::string_view tableName);

/// A mask over `t`, whose columns are numpy arrays, masked or not.
std::string asNumpy(const Expression& condition, const TableInfo& table);

enum class Language : bool { Adql, Numpy };

inline std::string translated(const TableState& table, const Expression& condition, Language language) {
    if (table.usesGuests(condition)) {
        fail("the selection depends on a linked table, so it cannot be written out for this one alone");
    }
    if (table.usesAnnexes(condition)) {
        fail("the selection depends on a column that was computed here, so it cannot be written out");
    }
    return language == Language::Adql ? asAdql(condition, table.info(), table.title) : asNumpy(condition, table.info());
}

} // namespace milliard
