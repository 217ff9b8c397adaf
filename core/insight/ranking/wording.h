#pragma once

#include "core/insight/ranking/planes.h"
#include "core/insight/ranking/special.h"

// Rankings in words, for scripts and panels alike.
namespace milliard::ranking {

/// What was compared, or why nothing could be, in a sentence or two.
std::string summaryOf(const Special& special);
std::string summaryOf(const RankedPlanes& planes);

/// "37%".
std::string scoreText(double score);
/// The median to the precision of the bins, the commonest text, or the share that is true. The share of nulls follows
/// if the two spreads differ in it.
std::string typicalOf(const SpecialColumn& column, const Spread& spread);
/// Why it is listed apart; empty if it is not.
std::string_view remarkOn(const SpecialColumn& column);

/// With the first `most` entries of each list.
std::string reportOn(const Special& special, std::size_t most);
std::string reportOn(const RankedPlanes& planes, std::size_t most);

} // namespace milliard::ranking
