#include "core/analysis/order/order_words.h"

#include "core/table/byte_order.h"

namespace milliard {
namespace {

// A word of a string has 7 of its bytes, and then 1 plus the number that were left, up to a mark for "more follow".
constexpr std::size_t bytesPerWord = 7;
constexpr std::uint64_t moreFollow = bytesPerWord + 2;

std::uint64_t textWord(std::string_view text, std::size_t depth) {
    text.remove_prefix(std::min(text.size(), depth * bytesPerWord));
    if (text.size() > bytesPerWord) {
        return (loadBigEndian<std::uint64_t>(text.data()) & ~std::uint64_t{0xff}) | moreFollow;
    }
    std::uint64_t word = text.size() + 1;
    for (std::size_t index = 0; index < text.size(); ++index) {
        word |= std::uint64_t{static_cast<std::uint8_t>(text[index])} << (56 - 8 * index);
    }
    return word;
}

template <class T>
std::uint64_t risingWord(T value, std::size_t depth) {
    if constexpr (std::is_same_v<T, std::string_view>) {
        return textWord(value, depth);
    } else if constexpr (std::is_floating_point_v<T>) {
        return wordOf(value);
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
        return value;
    } else {
        return static_cast<std::uint64_t>(std::int64_t{value}) ^ highestBit;
    }
}

bool fillsWord(DataType type) {
    return byteSize(type) == 8 && !isFloat(type);
}

} // namespace

void orderWords(const Chunk& values, bool isDescending, std::size_t depth, std::span<std::uint64_t> words) {
    const std::uint64_t flip = isDescending ? UINT64_MAX : 0;
    if (depth > 0 && fillsWord(values.type)) {
        std::ranges::fill(words, 0);
    } else {
        visitType(values.type, [&]<class T>(T) {
            std::ranges::transform(values.values<T>(), words.begin(), [=](T value) {
                if constexpr (std::is_floating_point_v<T>) {
                    return (wordOf(value) ^ flip) | (std::isnan(value) ? nullWord : 0);
                } else {
                    return risingWord(value, depth) ^ flip;
                }
            });
        });
    }
    for (std::size_t row = 0; values.nulls != nullptr && row < words.size(); ++row) {
        words[row] |= values.nulls[row] != 0 ? nullWord : 0;
    }
}

Value valueOfWord(std::uint64_t word, DataType type) {
    if (isFloat(type)) {
        return doubleOf(word);
    }
    return type == DataType::UInt64 ? Value(word) : Value(static_cast<std::int64_t>(word ^ highestBit));
}

bool hasMoreWords(DataType type, bool isDescending, std::size_t depth, std::uint64_t word) {
    if (type == DataType::String) {
        return ((isDescending ? ~word : word) & 0xff) == moreFollow;
    }
    return fillsWord(type) && depth == 0 && word == nullWord;
}

void entriesOf(const Frame& frame, std::span<const std::uint64_t> words, std::span<Entry> entries) {
    const RowRange range = frame.range();
    if (range.picks == nullptr && range.count == frame.size()) {
        for (std::size_t index = 0; index < words.size(); ++index) {
            entries[index] = {static_cast<std::uint64_t>(range.first) + index, words[index]};
        }
        return;
    }
    for (std::size_t index = 0; index < words.size(); ++index) {
        entries[index] = {static_cast<std::uint64_t>(frame.rowAt(index)), words[index]};
    }
}

} // namespace milliard
