#include "core/aggregate/key_layout.h"

#include "core/aggregate/word_kernels.h"
#include "core/expr/conversion.h"

#include <bit>
#include <stdexcept>

namespace milliard::aggregate {
namespace {

template <class T>
using BitsOf = std::make_unsigned_t<
    std::conditional_t<std::is_integral_v<T>, T, std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>>;

} // namespace

KeyLayout::KeyLayout(std::span<const ColumnInfo> keys) {
    for (const ColumnInfo& column : keys) {
        const DataType type = column.type == DataType::String ? dataTypeOf<TextNumber>() : column.type;
        const int bits = 8 * static_cast<int>(byteSize(type));
        const bool needsFlag = isExact(column.type) && column.mayHoldNulls;
        if (needsFlag && bits < 64) {
            const Field both = reserve(bits + 1);
            m_keys.push_back({type, {both.column, both.shift, bits}, Field{both.column, both.shift + bits, 1}});
        } else {
            m_keys.push_back({type, reserve(bits), needsFlag ? std::optional(reserve(1)) : std::nullopt});
        }
    }
}

KeyLayout::Field KeyLayout::reserve(int bits) {
    const auto hasRoom = [bits](int used) { return used + bits <= 64; };
    const auto column = static_cast<std::size_t>(std::ranges::find_if(m_usedBits, hasRoom) - m_usedBits.begin());
    m_usedBits.resize(std::max(words(), column + 1));
    m_usedBits[column] += bits;
    return {column, m_usedBits[column] - bits, bits};
}

std::vector<KeyWord> KeyLayout::wordsOf(KeySet keys) const {
    std::vector<KeyWord> used(words());
    const auto use = [&](const Field& field) {
        used[field.column] = {field.column, used[field.column].mask | field.mask()};
    };
    for (; keys != 0; keys &= keys - 1) {
        const Key& key = m_keys[std::countr_zero(keys)];
        use(key.value);
        use(key.nullFlag.value_or(key.value));
    }
    std::erase_if(used, [](const KeyWord& word) { return word.mask == 0; });
    return used;
}

void KeyLayout::encode(std::size_t key, const Chunk& values, Records& to) const {
    const auto [type, field, nullFlag] = m_keys[key];
    const std::size_t size = values.size;
    packKeys(values, field.shift, to.endOf(field.column));

    if (values.nulls == nullptr || std::find(values.nulls, values.nulls + size, 1) == values.nulls + size) {
        return;
    }
    if (!nullFlag) {
        throw std::logic_error("a column that promised to have no nulls has one");
    }
    for (std::size_t row = 0; row < size; ++row) {
        to.endOf(field.column)[row] &= values.nulls[row] != 0 ? ~field.mask() : ~Word{0};
        to.endOf(nullFlag->column)[row] |= Word{values.nulls[row]} << nullFlag->shift;
    }
}

Chunk KeyLayout::decode(std::size_t key, const RecordSpan& records, ChunkBuffer& buffer) const {
    const Key& layout = m_keys[key];
    const auto wordsIn = [&](const Field& field) { return std::span(records.column(field.column), records.size); };
    Chunk chunk{layout.type, records.size};
    visitType(layout.type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            const std::span<T> values = buffer.values<T>(records.size);
            std::ranges::transform(wordsIn(layout.value), values.begin(), [&](Word word) {
                return std::bit_cast<T>(static_cast<BitsOf<T>>(word >> layout.value.shift));
            });
            chunk.data = values.data();
        }
    });
    if (layout.nullFlag) {
        const std::span<std::uint8_t> nulls = buffer.nulls(records.size);
        std::ranges::transform(wordsIn(*layout.nullFlag), nulls.begin(),
                               [mask = layout.nullFlag->mask()](Word word) { return (word & mask) != 0; });
        chunk.nulls = nulls.data();
    }
    return chunk;
}

} // namespace milliard::aggregate
