#pragma once

#include "core/geometry/point.h"
#include "core/remote/archives.h"
#include "core/remote/replies.h"
#include "core/remote/search/target.h"
#include "core/scan/executor.h"

namespace milliard::remote {

/// Of band and time.
bool takesLimits(Protocol protocol);
/// What is asked for unless the user says otherwise: many services send few rows unasked, and do not tell.
std::int64_t usualMostRows(Protocol protocol);

/// A search around a position, by any protocol but TAP.
struct SkySearch {
    Protocol protocol = Protocol::Cone;
    /// An address or a short name.
    std::string service;
    Target target;
    /// In degrees.
    double radius = 0;
    /// As coverage.h reads them.
    std::optional<Interval> band;
    std::optional<Interval> period;
    std::optional<std::int64_t> maxRows;

    /// Throws the Error that needs no service to see, unless it is the target's.
    void check() const;
};

struct SkyFindings {
    Fetched reply;
    SkyPosition centre;
    std::vector<HeaderEntry> provenance;
};

/// Blocks. Throws Error and Cancelled.
SkyFindings searchSky(Engine& engine, const Executor& executor, const SkySearch& search, const Progress& progress);

} // namespace milliard::remote
