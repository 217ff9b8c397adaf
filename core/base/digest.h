#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

namespace milliard {

/// A 128-bit fingerprint, the same in every run, and wide enough to stand for a definition in a cache key.
struct Digest {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    [[nodiscard]] Digest with(std::string_view bytes) const;

    template <class T>
        requires std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Digest>
    [[nodiscard]] Digest with(const T& value) const {
        return with(std::string_view(reinterpret_cast<const char*>(&value), sizeof value));
    }

    std::string hex() const;
    auto operator<=>(const Digest&) const = default;
};

} // namespace milliard

template <>
struct std::hash<milliard::Digest> {
    std::size_t operator()(const milliard::Digest& digest) const noexcept { return digest.low; }
};
