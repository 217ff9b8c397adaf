#pragma once

#include "core/formats/read_options.h"

namespace milliard {

struct WrittenTime {
    /// From 1970, in UTC.
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;
    /// The coarsest that holds all that was written.
    TimeUnit unit = TimeUnit::Day;

    /// An int64 of nanoseconds spans only the years 1678 to 2261.
    bool fitsNanoseconds() const;
    /// Nothing if `tick` is too coarse or too fine for it.
    std::optional<std::int64_t> ticks(TimeUnit tick) const;
};

/// Reads a date with a year of four digits, such as `2024-02-29`, `29.02.2024`, `29 Feb 2024` or `Feb 29, 2024`,
/// perhaps with a time of day and a zone. One like `02/03/2024` needs an `order`.
std::optional<WrittenTime> parseTime(std::string_view text, DateOrder order = DateOrder::Unknown);

} // namespace milliard
