#pragma once

#include <span>
#include <string>

namespace milliard {

/// The candidate that takes the fewest edits to reach from `typed`, ignoring case. `candidates` must not be empty.
const std::string& nearestSpelling(std::string_view typed, std::span<const std::string> candidates);

} // namespace milliard
