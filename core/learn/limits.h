#pragma once

#include <cstddef>
#include <cstdint>

// docs/limits.md lists these.
namespace milliard::learn::limits {

inline constexpr std::size_t features = 64;
inline constexpr std::int64_t clusters = 1'000;
inline constexpr std::int64_t classes = 1'000;
inline constexpr std::int64_t trees = 1'000;
inline constexpr std::int64_t neighbours = 1'000;
inline constexpr std::int64_t fittedRows = 20'000'000;
inline constexpr std::size_t forestBytes = 512'000'000;

} // namespace milliard::learn::limits
