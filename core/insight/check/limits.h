#pragma once

#include <cstddef>
#include <cstdint>

/// docs/check.md and docs/limits.md tell users of these.
namespace milliard::checking {

inline constexpr std::int64_t sampledRows = 20'000;
/// Each takes a worker a few buffers.
inline constexpr std::size_t columnsInPass = 500;
/// Of sentinels that lie one behind the other at one end of a column.
inline constexpr int sentinelLayers = 8;
/// Each may take a sort.
inline constexpr std::size_t idColumns = 8;
/// More ids than this make no readable expression.
inline constexpr std::int64_t listedIds = 100;

/// A window checks a table unasked only within both of these.
inline constexpr std::int64_t unaskedRows = 1'000'000;
inline constexpr std::int64_t unaskedCells = 20'000'000;

} // namespace milliard::checking
