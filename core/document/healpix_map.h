#pragma once

#include "core/document/number_table.h"
#include "core/document/workspace.h"
#include "core/engine/engine.h"

namespace milliard {

/// The axes of a sky view on HEALPix's sheet, in the cells of an order that cover `box`. They are resolved.
std::vector<Axis> sheetAxes(const ViewSettings& view, const Scope& scope, int order, const Box& box);

/// A sky view's count or statistic in all nested cells of an order, as healpy reads a map. Blocks.
NumberTable healpixMap(Engine& engine, const TableState& table, const ViewSettings& view, int order,
                       const std::optional<Expression>& where, const Progress& progress);

} // namespace milliard
