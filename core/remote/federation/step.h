#pragma once

#include "core/net/http.h"

#include <array>
#include <span>

namespace milliard::remote {

/// What one table was asked in one phase of a federated query, and what came of it.
struct Step {
    enum class Kind : std::uint8_t { Count, Fetch, Match, DropOut, Columns, Whole };
    static constexpr std::array<std::string_view, 6> kindNames{"count",    "fetch",   "match",
                                                               "drop out", "columns", "query"};

    Kind kind = Kind::Count;
    /// Such as "gaia:source g".
    std::string table;
    /// Empty for a local table.
    std::string address;
    /// How the site was asked, or for a count, what errors its table has.
    std::string way;
    std::int64_t rowsSent = 0;
    /// Candidates outside the table's footprint.
    std::int64_t rowsSpared = 0;
    std::int64_t rowsReceived = 0;
    /// The count, or else the tuples that are left.
    std::int64_t rows = 0;
    net::Traffic traffic;
    /// The first query, which may be shortened.
    std::string adql;

    std::string_view kindName() const { return kindNames.at(static_cast<std::size_t>(kind)); }
};

/// A line for each, and one with the sum of their bytes.
std::vector<std::string> describe(std::span<const Step> steps);

} // namespace milliard::remote
