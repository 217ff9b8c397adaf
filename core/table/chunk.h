#pragma once

#include "core/table/data_type.h"

#include <limits>
#include <memory>
#include <span>
#include <vector>

namespace milliard {

inline constexpr double nullNumber = std::numeric_limits<double>::quiet_NaN();

/// What to store where a value is null.
template <class T>
constexpr T nullValue() {
    if constexpr (std::is_floating_point_v<T>) {
        return std::numeric_limits<T>::quiet_NaN();
    } else {
        return T{};
    }
}

/// `count` rows: consecutive ones from `first` on, or else those that lie `picks[i]` after it.
struct RowRange {
    std::int64_t first = 0;
    std::size_t count = 0;
    const std::uint32_t* picks = nullptr;

    std::int64_t rowAt(std::size_t index) const {
        return first + static_cast<std::int64_t>(picks != nullptr ? picks[index] : index);
    }
};

/// A borrowed run of values: contiguous, aligned for their type, in this machine's byte order.
/// An array column gives each row's elements one after another.
struct Chunk {
    DataType type = DataType::Float64;
    std::size_t size = 0;
    const void* data = nullptr;
    /// A byte for each value, 1 for null and 0 otherwise; absent when nothing is null. Always absent for floats, whose
    /// null is NaN. The value under a null is arbitrary, but safe to read.
    const std::uint8_t* nulls = nullptr;

    template <class T>
    static Chunk of(std::span<T> values, const std::uint8_t* nulls = nullptr) {
        return {dataTypeOf<std::remove_const_t<T>>(), values.size(), values.data(), nulls};
    }

    template <class T>
    std::span<const T> values() const {
        return {static_cast<const T*>(data), size};
    }

    bool isNull(std::size_t index) const;

    /// Up to the last value that is not null.
    std::size_t sizeWithoutPadding() const;

    Chunk part(std::size_t first, std::size_t count) const {
        return {type, count, static_cast<const std::byte*>(data) + first * byteSize(type),
                nulls != nullptr ? nulls + first : nullptr};
    }
};

/// Room for one Chunk that cannot point into a mapping. It is reused, so each call ends the life of what the same
/// call returned before.
class ChunkBuffer {
public:
    /// Uninitialised.
    template <class T>
    std::span<T> values(std::size_t count) {
        m_text.clear();
        return {static_cast<T*>(m_values.reserve(count * sizeof(T))), count};
    }

    /// Uninitialised.
    std::span<std::uint8_t> nulls(std::size_t count) {
        return {static_cast<std::uint8_t*>(m_nulls.reserve(count)), count};
    }

    /// A copy of `text` that lasts until the next call of values().
    std::string_view keep(std::string_view text);

    /// A copy that owes nothing to `chunk`'s storage.
    Chunk copy(const Chunk& chunk);

    /// The given rows of `chunk`, which has `valuesPerRow` values in each. Strings still point into `chunk`'s text.
    Chunk gather(const Chunk& chunk, std::span<const std::uint32_t> rows, std::size_t valuesPerRow = 1);

private:
    class Block {
    public:
        void* reserve(std::size_t bytes);

    private:
        struct alignas(64) Line {
            std::byte first;
        };
        std::unique_ptr<Line[]> m_lines;
        std::size_t m_bytes = 0;
    };

    Block m_values;
    Block m_nulls;
    std::vector<std::vector<char>> m_text;
};

} // namespace milliard
