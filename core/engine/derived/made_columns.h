#pragma once

#include "core/engine/derivation.h"

// The names and types of a derived table's columns.
namespace milliard {

std::vector<ColumnInfo> extractedColumns(const Extract& extract);

/// Those of a join or a match. A name that both have gets _1 and _2; case is ignored, as FITS does.
std::vector<ColumnInfo> pairedColumns(std::vector<ColumnInfo> left, const std::vector<ColumnInfo>& right);

/// Throws Error unless the parts agree.
std::vector<ColumnInfo> stackedColumns(const Stacking& stacking);

} // namespace milliard
