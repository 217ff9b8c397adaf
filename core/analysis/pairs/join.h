#pragma once

#include "core/analysis/pairs/pairs.h"
#include "core/expr/expression.h"

namespace milliard {

struct JoinKey {
    Expression left;
    Expression right;
};

/// Every pair of rows whose keys are all equal, or whose one numeric key differs by at most `tolerance`. Nulls join
/// nothing. Throws Error.
Pairs joinRows(const ChosenRows& left, const ChosenRows& right, const std::vector<JoinKey>& keys, double tolerance,
               const Resources& resources, const Progress& progress);

} // namespace milliard
