#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace milliard {

static_assert(std::endian::native == std::endian::little);

/// The unsigned integer that is as wide as T.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <std::unsigned_integral Bits>
constexpr Bits byteSwapped(Bits bits) {
    if constexpr (sizeof bits == 8) {
        return __builtin_bswap64(bits);
    } else if constexpr (sizeof bits == 4) {
        return __builtin_bswap32(bits);
    } else if constexpr (sizeof bits == 2) {
        return __builtin_bswap16(bits);
    } else {
        return bits;
    }
}

template <class T>
T loadUnaligned(const void* from) {
    T value;
    std::memcpy(static_cast<void*>(&value), from, sizeof value);
    return value;
}

template <class T>
T loadBigEndian(const void* from) {
    return std::bit_cast<T>(byteSwapped(loadUnaligned<BitsOf<T>>(from)));
}

template <class T>
void storeBigEndian(void* to, T value) {
    const BitsOf<T> bits = byteSwapped(std::bit_cast<BitsOf<T>>(value));
    std::memcpy(to, &bits, sizeof bits);
}

/// Counting from the highest bit of the first byte.
inline bool bitAt(std::string_view bytes, std::uint64_t index) {
    return (bytes[index / 8] >> (7 - index % 8) & 1) != 0;
}

/// The bitwise or of `count` bytes, taken eight at a time.
inline std::uint8_t unionOfBytes(const std::uint8_t* bytes, std::size_t count) {
    std::uint64_t all = 0;
    std::size_t index = 0;
    for (; index + 8 <= count; index += 8) {
        all |= loadUnaligned<std::uint64_t>(bytes + index);
    }
    for (; index < count; ++index) {
        all |= bytes[index];
    }
    all |= all >> 32;
    all |= all >> 16;
    return static_cast<std::uint8_t>(all | all >> 8);
}

} // namespace milliard
