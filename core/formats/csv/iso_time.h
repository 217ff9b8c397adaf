#pragma once

#include "core/table/data_type.h"

#include <optional>

namespace milliard::csv {

struct IsoTime {
    /// From 1970.
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;
    /// The coarsest that holds all that was written.
    TimeUnit unit = TimeUnit::Day;

    /// An int64 of nanoseconds spans only the years 1678 to 2261.
    bool fitsNanoseconds() const;
    std::int64_t ticks(TimeUnit tick) const;
};

/// Reads `2024-02-29` or `2024/02/29`, perhaps with `T23:59:59` or ` 23:59:59`, then up to nine decimals, then `Z`.
std::optional<IsoTime> parseIsoTime(std::string_view text);

} // namespace milliard::csv
