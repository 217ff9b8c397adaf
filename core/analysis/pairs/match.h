#pragma once

#include "core/analysis/pairs/pairs.h"
#include "core/analysis/pairs/sky_index.h"

namespace milliard {

/// Every pair; the nearest for each left row, or for each right row; or pairs one to one, the closest first.
enum class Find : std::uint8_t { All, Best1, Best2, Best };

struct MatchSide {
    ChosenRows rows;
    SkyColumns position;
    /// In arcsec. A row whose error is null or negative counts as having none.
    std::optional<Expression> error;
    SkyIndex index;
};

/// Pairs of rows at most `radius` arcsec apart and, if either side has errors, at most the sum of their errors. Ties
/// go to the earlier rows.
Pairs matchRows(MatchSide& left, MatchSide& right, double radius, Find find, const Resources& resources,
                const Progress& progress);

/// In arcsec, and null where a pair lacks a row.
LargeArray<double> separationsOf(const Pairs& pairs, MatchSide& left, MatchSide& right, const Resources& resources,
                                 const Progress& progress);

} // namespace milliard
