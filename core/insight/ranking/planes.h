#pragma once

#include "core/insight/ranking/subjects.h"
#include "core/insight/ranking/thumbnail.h"

namespace milliard::ranking {

/// Its figures stand on the sampled rows that have both values.
struct RankedPlane {
    Subject x;
    Subject y;
    std::int64_t rows = 0;
    /// The mutual information of the ranks, less what chance adds to it.
    double bits = 0;
    /// Spearman's.
    double correlation = 0;
    Thumbnail thumbnail;
};

struct RankedPlanes {
    std::int64_t rows = 0;
    std::int64_t sampledRows = 0;
    /// Those that were paired: numbers with more than two values, and no identifiers unless they were chosen.
    std::size_t columns = 0;
    /// The best first. None has a structure that chance could explain.
    std::vector<RankedPlane> planes;
    /// Pairs in which one column all but follows the order of the other, or its reverse. Such a column is in no other
    /// plane, unless it has values in many more rows.
    std::vector<RankedPlane> copies;
};

/// `where` is resolved, and `chosen` are not. Blocks; throws Error and Cancelled.
RankedPlanes findPlanes(const Means& means, const std::optional<Expression>& where, std::span<const Expression> chosen,
                        const Progress& progress);

} // namespace milliard::ranking
