#pragma once

#include <chrono>
#include <cstdint>

// What a server and its clients agree on. docs/remote.md lists them for users.
namespace milliard::served {

/// Raise it with any change to what is sent.
inline constexpr int protocolVersion = 1;

inline constexpr std::size_t requestBytes = std::size_t{20} << 20;
/// Of one message of a reply, before it is compressed.
inline constexpr std::size_t messageBytes = std::size_t{1} << 30;
/// Cells times statistics of a grid, and values of a page.
inline constexpr std::int64_t answerValues = std::int64_t{1} << 25;
/// Of one thread's small hash tables.
inline constexpr std::size_t groupingBytes = std::size_t{64} << 20;

/// Of one session. As many again may wait.
inline constexpr std::size_t queriesAtOnce = 16;
inline constexpr std::size_t watchesOfSession = 1'000;
inline constexpr std::size_t sessions = 1'000;

/// A reply says something this often, so that a client can tell a busy server from a dead one.
inline constexpr std::chrono::seconds pulse{1};
inline constexpr std::chrono::seconds longestSilence{15};
/// A watch ends when it has not been heard of for so long.
inline constexpr std::chrono::seconds watchLease{30};

} // namespace milliard::served
