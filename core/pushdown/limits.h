#pragma once

#include <cstddef>
#include <cstdint>

namespace milliard::limits {

inline constexpr std::size_t sqlBytes = std::size_t{8} << 20;
/// Of brackets. ClickHouse's parser has no limit but its stack.
inline constexpr int sqlDepth = 200;
/// One block of a cluster's reply.
inline constexpr std::size_t sqlBlockBytes = std::size_t{1} << 30;
/// An archive cannot skip rows, so it sends all that lie before a page.
inline constexpr std::int64_t archivePageEnd = 1'000'000;

} // namespace milliard::limits
