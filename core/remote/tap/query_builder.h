#pragma once

#include "core/remote/tap/vosi.h"
#include "core/sky/sphere.h"

#include <array>

namespace milliard::remote {

/// What a form can ask of one table of an archive.
struct QueryWish {
    static constexpr std::array<std::string_view, 9> comparisons{"<",  "<=",   "=",       ">=",         ">",
                                                                 "!=", "LIKE", "IS NULL", "IS NOT NULL"};
    struct Condition {
        ArchiveColumn column;
        std::string_view comparison;
        /// As it was typed. It becomes a number or text, whichever the column holds.
        std::string value;
    };

    struct Cone {
        SkyPosition centre;
        /// In degrees.
        double radius = 0;
    };

    struct Match {
        /// Of the local table, or of its upload.
        std::string name;
        /// The names of its columns of right ascension and declination.
        std::array<std::string, 2> position;
        /// With one, the rows are uploaded and paired within it. In degrees.
        std::optional<double> radius;
        /// Otherwise XMATCH does it, and the archive's table gets this prefix.
        double threshold = 0;
        std::string node;
    };

    std::string table;
    /// All that it has.
    std::vector<ArchiveColumn> columns;
    /// Their names; none means all.
    std::vector<std::string> chosen;
    std::optional<std::int64_t> top;
    std::vector<Condition> conditions;
    std::optional<Cone> cone;
    std::optional<Match> match;
};

/// Throws Error.
std::string queryFor(const QueryWish& wish);

} // namespace milliard::remote
