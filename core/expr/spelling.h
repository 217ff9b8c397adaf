#pragma once

#include <span>
#include <string>

namespace milliard {

/// The share of their letters that must be edited, ignoring case: from 0 to nearly 1.
double unlikeness(std::string_view a, std::string_view b);

/// The candidate that takes the fewest edits to reach from `typed`, ignoring case. `candidates` must not be empty.
const std::string& nearestSpelling(std::string_view typed, std::span<const std::string> candidates);

} // namespace milliard
