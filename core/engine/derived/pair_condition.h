#pragma once

#include "core/engine/derivation.h"

namespace milliard {

/// Those pairs, or all without a condition. It names the extracts' columns.
Pairs pairsMeeting(const std::optional<Expression>& condition, const Pairs& pairs, const Extract& left,
                   const Extract& right, const Resources& resources, const Progress& progress);

} // namespace milliard
