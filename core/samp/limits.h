#pragma once

#include <cstddef>
#include <cstdint>

/// docs/limits.md lists them for users.
namespace milliard::limits {

inline constexpr std::int64_t sampTableRows = 10'000'000;
inline constexpr std::int64_t sampSelectedRows = 1'000'000;
inline constexpr std::size_t sampMessageBytes = std::size_t{128} << 20;
inline constexpr std::size_t sampMessageValues = 4'000'000;
inline constexpr std::size_t sampWaitingMessages = 100;

} // namespace milliard::limits
