#pragma once

#include "core/table/schema.h"

#include <functional>

namespace milliard::remote {

/// How a column of some meaning is known. All are in lower case, the likeliest first, and any UCD outweighs any name.
struct ColumnClues {
    /// One that ends in * stands for all that start so.
    std::vector<std::string_view> ucds;
    std::vector<std::string_view> names;

    /// The best of the readable columns that are eligible; null if none fits.
    const ColumnInfo* findIn(const TableInfo& table, const std::function<bool(const ColumnInfo&)>& isEligible) const;
};

} // namespace milliard::remote
