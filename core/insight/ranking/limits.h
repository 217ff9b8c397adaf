#pragma once

#include <cstddef>

/// docs/limits.md lists them for users.
namespace milliard::limits {

inline constexpr std::size_t planeColumns = 4'000;

} // namespace milliard::limits
