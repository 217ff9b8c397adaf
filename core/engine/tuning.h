#pragma once

#include "core/analysis/resources.h"
#include "core/scan/scan_driver.h"

#include <chrono>

namespace milliard {

/// The local engine's sizes. Tests shrink them, so that small tables take the ways of large ones.
struct Tuning {
    /// Whether samples and indexes are made for watched grids, and whether those of earlier runs serve.
    enum class Preparation : std::uint8_t { None, Afresh, Kept };

    ScanShape shape;
    Preparation preparation = Preparation::Kept;
    WorkSizes work;
    /// A smaller table is scanned within a frame or two, and needs no sample or index.
    std::int64_t largeRows = 5'000'000;
    std::int64_t sampleRows = 1'000'000;
    std::int64_t leafRows = 1 << 18;
    /// Fewer if the memory budget is tight.
    std::int64_t segmentRows = 1 << 24;
    /// Reading more than one row in so many touches all of a column anyway.
    std::int64_t gatherOneIn = 16;
    /// How long a hand must rest in mid-drag before exact work starts.
    std::chrono::milliseconds holdOff{200};
    /// It works for several people, so that urgent work must not keep any other waiting for good.
    bool isShared = false;
};

} // namespace milliard
