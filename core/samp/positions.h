#pragma once

#include "core/document/navigation.h"
#include "core/document/workspace.h"
#include "core/engine/engine.h"

// SAMP's positions are in ICRS, and a table's may be in any frame.
namespace milliard::samp {

/// Nothing if the table has no positions, or the row has none. Blocks; throws Error and Cancelled.
std::optional<SkyPosition> positionOfRow(Engine& engine, const TableState& table, std::int64_t row,
                                         const Progress& progress);

SkyPosition centreOf(const ViewSettings& sky, const Pose& pose);

/// Centres a sky view that is `field` degrees high, and zooms in if that is too wide to tell where.
void turnTo(Navigation& navigation, const ViewSettings& sky, double field, SkyPosition position);

} // namespace milliard::samp
