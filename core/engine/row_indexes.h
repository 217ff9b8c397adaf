#pragma once

#include "core/analysis/pairs/sky_index.h"
#include "core/engine/snapshot.h"
#include "core/engine/sorted_index.h"

namespace milliard {

struct Workshop;

// Finds and builds the indexes that are lists of rows. Those of large tables stay in the cache on disk. For any thread;
// building throws Error and Cancelled.

/// With what is known of where they are, which reading them adds to.
ChosenRows chooseRows(Workshop& shop, std::shared_ptr<const Table> table, const std::optional<Expression>& where);
std::int64_t countRows(const ChosenRows& rows, const Resources& resources, const Progress& progress);

/// Of all rows; null if it would take a sort. One from before some cells were edited or rows appended is mended.
std::shared_ptr<const SortedIndex> findSortedIndex(Workshop& shop, const TableRef& table, const Expression& key);
std::shared_ptr<const SortedIndex> sortedIndexOf(Workshop& shop, const TableRef& table,
                                                 const std::optional<Expression>& where, const Expression& key,
                                                 const Progress& progress);

/// Of all rows.
std::optional<SkyIndex> findSkyIndex(const Table& table, const SkyColumns& position);
/// One that was asked for is kept even by an engine that keeps no others.
enum class Demand : bool { Passing, Asked };
SkyIndex skyIndexOf(Workshop& shop, const ChosenRows& rows, const SkyColumns& position, const Resources& resources,
                    const Progress& progress, Demand demand = Demand::Passing);

/// Some of `rows`, among which are all within `radius` radians of any of `others`. Nothing unless their table has a sky
/// index, and that leaves few.
std::optional<ChosenRows> rowsNear(Workshop& shop, ChosenRows rows, const SkyColumns& position, const SkyIndex& others,
                                   double radius, const Progress& progress);
/// How many of `rows` have no position. A table with a sky index is searched for such rows only once.
std::int64_t countUnplaced(Workshop& shop, const ChosenRows& rows, const SkyColumns& position,
                           const Progress& progress);

} // namespace milliard
