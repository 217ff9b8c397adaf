#pragma once

#include "core/document/number_table.h"
#include "core/document/workspace.h"
#include "core/engine/engine.h"

namespace milliard {

/// The axes of a sky view on HEALPix's sheet, in the cells of an order that cover `box`. They are resolved.
std::vector<Axis> sheetAxes(const ViewSettings& view, const Scope& scope, int order, const Box& box);

/// That of the cells which stand for a sky view's positions, if any do.
std::optional<int> givenOrderOf(const ViewSettings& view, const Scope& scope);

/// Finer cells than the given ones would be mostly empty.
int usualMapOrder(const ViewSettings& view, const Scope& scope);

struct HealpixMap {
    NumberTable cells;
    std::int64_t rowsWithoutPosition = 0;
};

/// A sky view's count or statistic in all nested cells of an order, as healpy reads a map. Blocks.
HealpixMap healpixMap(Engine& engine, const TableState& table, const ViewSettings& view, int order,
                      const std::optional<Expression>& where, const Progress& progress);

} // namespace milliard
