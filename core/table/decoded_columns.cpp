#include "core/table/decoded_columns.h"

#include "core/base/error.h"
#include "core/table/byte_order.h"

#include <algorithm>
#include <mutex>

namespace milliard {
namespace {

/// Calls `function(values)` with the chunk's span, if it holds integers.
template <class Function>
void visitIntegers(const Chunk& chunk, Function function) {
    visitType(chunk.type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            function(chunk.values<T>());
        }
    });
}

template <class T>
const T* withNaNs(std::span<const T> values, const std::uint8_t* nulls, ChunkBuffer& buffer) {
    T* result = buffer.values<T>(values.size()).data();
    for (std::size_t index = 0; index < values.size(); ++index) {
        // All ones is a NaN, and needs no branch.
        const BitsOf<T> onesIfNull = BitsOf<T>{0} - nulls[index];
        result[index] = std::bit_cast<T>(std::bit_cast<BitsOf<T>>(values[index]) | onesIfNull);
    }
    return result;
}

/// Adds nulls to `chunk`, which may already lie in `buffer`: asking a buffer again for as much gives the same room.
Chunk withNulls(Chunk chunk, const std::uint8_t* added, ChunkBuffer& buffer) {
    if (added == nullptr || unionOfBytes(added, chunk.size) == 0) {
        return chunk;
    }
    if (chunk.type == DataType::Float64) {
        chunk.data = withNaNs(chunk.values<double>(), added, buffer);
    } else if (chunk.type == DataType::Float32) {
        chunk.data = withNaNs(chunk.values<float>(), added, buffer);
    } else {
        std::uint8_t* nulls = buffer.nulls(chunk.size).data();
        if (chunk.nulls == nullptr) {
            std::copy_n(added, chunk.size, nulls);
        } else {
            std::transform(added, added + chunk.size, chunk.nulls, nulls, std::bit_or<std::uint8_t>());
        }
        chunk.nulls = nulls;
    }
    return chunk;
}

class DictionaryColumn : public Column {
public:
    DictionaryColumn(ColumnPtr codes, ColumnPtr dictionary, std::uint32_t entries, std::string place)
        : m_codes(std::move(codes)), m_dictionary(std::move(dictionary)), m_entryCount(entries),
          m_place(std::move(place)) {}

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        ChunkBuffer scratch;
        const Chunk codes = m_codes->read(rows, scratch);
        std::vector<std::uint32_t> picks(codes.size);
        std::vector<std::uint8_t> nulls(codes.size);
        visitIntegers(codes, [&](auto values) {
            for (std::size_t index = 0; index < values.size(); ++index) {
                const auto code = values[index];
                if (std::cmp_less(code, 0) || (codes.nulls != nullptr && codes.nulls[index] != 0)) {
                    nulls[index] = 1;
                } else if (std::cmp_less(code, m_entryCount)) {
                    picks[index] = static_cast<std::uint32_t>(+code);
                } else {
                    fail("{} is damaged: it refers to category {} of {}", m_place, code, m_entryCount);
                }
            }
        });
        return withNulls(buffer.gather(entries(), picks), nulls.data(), buffer);
    }

private:
    /// Read at first use, so that opening stays cheap.
    const Chunk& entries() const {
        const std::scoped_lock lock(m_mutex);
        if (!m_entries) {
            m_entries = m_dictionary->read({0, m_entryCount}, m_entryBuffer);
            if (m_entryCount == 0) {
                // Null rows pick entry 0, which must be safe to read.
                alignas(std::string_view) static constexpr char zeros[sizeof(std::string_view)]{};
                m_entries = Chunk{m_entries->type, 1, zeros};
            }
        }
        return *m_entries;
    }

    ColumnPtr m_codes;
    ColumnPtr m_dictionary;
    std::uint32_t m_entryCount;
    std::string m_place;
    mutable std::mutex m_mutex;
    mutable ChunkBuffer m_entryBuffer;
    mutable std::optional<Chunk> m_entries;
};

} // namespace

ColumnPtr masked(ColumnPtr values, ColumnPtr mask) {
    return columnOf([values = std::move(values), mask = std::move(mask)](RowRange rows, ChunkBuffer& buffer) {
        ChunkBuffer scratch;
        return withNulls(values->read(rows, buffer), mask->read(rows, scratch).values<std::uint8_t>().data(), buffer);
    });
}

ColumnPtr withNullMarker(ColumnPtr values, std::int64_t marker) {
    return columnOf([values = std::move(values), marker](RowRange rows, ChunkBuffer& buffer) {
        const Chunk chunk = values->read(rows, buffer);
        ChunkBuffer scratch;
        std::uint8_t* nulls = scratch.nulls(chunk.size).data();
        visitIntegers(chunk, [=](auto stored) {
            std::ranges::transform(stored, nulls, [marker](auto value) { return std::cmp_equal(value, marker); });
        });
        return withNulls(chunk, nulls, buffer);
    });
}

ColumnPtr scaled(ColumnPtr values, double scale, double zero) {
    return columnOf([values = std::move(values), scale, zero](RowRange rows, ChunkBuffer& buffer) {
        ChunkBuffer scratch;
        const Chunk stored = values->read(rows, scratch);
        const std::span<double> result = buffer.values<double>(stored.size);
        visitType(stored.type, [&]<class T>(T) {
            if constexpr (std::is_arithmetic_v<T>) {
                std::ranges::transform(stored.values<T>(), result.begin(),
                                       [=](T value) { return zero + scale * static_cast<double>(value); });
            }
        });
        return withNulls(Chunk::of(result), stored.nulls, buffer);
    });
}

ColumnPtr scaledExactly(ColumnPtr values, std::int64_t scale, std::int64_t zero) {
    return columnOf([values = std::move(values), scale, zero](RowRange rows, ChunkBuffer& buffer) {
        ChunkBuffer scratch;
        const Chunk stored = values->read(rows, scratch);
        const std::span<std::int64_t> result = buffer.values<std::int64_t>(stored.size);
        const std::span<std::uint8_t> nulls = buffer.nulls(stored.size);
        visitIntegers(stored, [&](auto integers) {
            for (std::size_t index = 0; index < integers.size(); ++index) {
                nulls[index] = __builtin_mul_overflow(integers[index], scale, &result[index]) ||
                               __builtin_add_overflow(result[index], zero, &result[index]) || stored.isNull(index);
            }
        });
        return Chunk{stored.type == DataType::Time ? stored.type : DataType::Int64, stored.size, result.data(),
                     nulls.data()};
    });
}

ColumnPtr withSignBitFlipped(ColumnPtr values, DataType type) {
    return columnOf([values = std::move(values), type](RowRange rows, ChunkBuffer& buffer) {
        Chunk chunk = values->read(rows, buffer);
        visitIntegers(chunk, [&]<class T>(std::span<const T> stored) {
            using Bits = BitsOf<T>;
            constexpr Bits signBit = Bits{1} << (8 * sizeof(T) - 1);
            Bits* flipped = buffer.values<Bits>(stored.size()).data();
            std::ranges::transform(stored, flipped, [](T value) -> Bits { return static_cast<Bits>(value) ^ signBit; });
            chunk.data = flipped;
        });
        chunk.type = type;
        return chunk;
    });
}

ColumnPtr lookedUp(ColumnPtr codes, ColumnPtr dictionary, std::uint32_t entries, std::string place) {
    return std::make_shared<DictionaryColumn>(std::move(codes), std::move(dictionary), entries, std::move(place));
}

} // namespace milliard
