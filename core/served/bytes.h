#pragma once

#include "core/table/chunk.h"

#include <bit>
#include <string>

// The protocol's smallest parts.
namespace milliard::served {

static_assert(std::endian::native == std::endian::little, "values are sent as they lie in memory");

constexpr std::uint64_t zigzag(std::int64_t number) {
    return (static_cast<std::uint64_t>(number) << 1U) ^ (number < 0 ? UINT64_MAX : 0);
}

constexpr std::int64_t unzigzag(std::uint64_t number) {
    return static_cast<std::int64_t>((number >> 1U) ^ (0 - (number & 1U)));
}

/// Throws Error.
[[noreturn]] void failAsMalformed(std::string_view cause);

class ByteWriter {
public:
    void natural(std::uint64_t number);
    void text(std::string_view text);
    /// Counts, and multiples of one number, take about a byte each.
    void numbers(std::span<const double> values);
    void chunk(const Chunk& chunk);

    template <class T>
    void plain(const T* values, std::size_t count = 1) {
        m_bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
    }

    std::string take() { return std::move(m_bytes); }

private:
    /// False, with nothing written, unless each value is exactly a whole multiple of `unit`.
    bool multiples(std::span<const double> values, double unit);

    std::string m_bytes;
};

/// It believes no length until the bytes for it are there. All of it throws Error.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_rest(bytes) {}

    std::uint64_t natural(std::uint64_t most = UINT64_MAX);
    /// Of things that take at least a byte each.
    std::size_t count();
    std::string_view text() { return take(count()); }
    std::vector<double> numbers();
    Chunk chunk(ChunkBuffer& storage);

    template <class T>
    T plain() {
        T value{};
        take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    void requireEnd() const;

private:
    std::string_view take(std::size_t bytes);

    std::string_view m_rest;
};

} // namespace milliard::served
