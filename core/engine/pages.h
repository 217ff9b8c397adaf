#pragma once

#include "core/engine/request.h"

namespace milliard {

struct Workshop;

/// These throw Error and Cancelled.
Page readPage(Workshop& shop, const Query& query, const PageRequest& request, const Progress& progress);
Page readSample(Workshop& shop, const Query& query, const SampleRequest& request, const Progress& progress);
Nearest findRow(Workshop& shop, const Query& query, const FindRequest& request, const Progress& progress);

} // namespace milliard
