#pragma once

#include "core/insight/ranking/special.h"

namespace milliard::ranking {

/// Among the first of the ranked `columns`, those pairs that say more about the selection than either column does.
std::vector<SpecialPair> findSpecialPairs(const Means& means, const Expression& condition,
                                          std::span<const SpecialColumn> columns, const Progress& progress);

} // namespace milliard::ranking
