#pragma once

#include "core/aggregate/records.h"

#include <array>
#include <bit>

namespace milliard::aggregate {

/// How two partial results of a group become one. Zeros stand for no values in each, so an empty bucket is all zeros.
enum class Fold : std::uint8_t { Count, Greatest, WholeSum, RealSum };

struct CountFold {
    using State = std::array<Word, 1>;
    static State of(State a, State b) { return {a[0] + b[0]}; }
};

struct GreatestFold {
    using State = std::array<Word, 1>;
    static State of(State a, State b) { return {std::max(a[0], b[0])}; }
};

/// In 128 bits, which no number of 64-bit values can overflow. The lower word is first.
struct WholeSumFold {
    using State = std::array<Word, 2>;
    static State stateOf(__int128 sum) { return {static_cast<Word>(sum), static_cast<Word>(sum >> 64)}; }
    static __int128 sumOf(State state) { return __int128{static_cast<std::int64_t>(state[1])} << 64 | state[0]; }
    static State of(State a, State b) { return stateOf(sumOf(a) + sumOf(b)); }
};

/// The rounded sum, and the sum of what each rounding lost (Knuth's TwoSum). So a plan's order of adding does not show.
struct RealSumFold {
    using State = std::array<Word, 2>;
    static State of(State a, State b) {
        const auto real = [](Word word) { return std::bit_cast<double>(word); };
        const double sum = real(a[0]) + real(b[0]);
        const double taken = sum - real(a[0]);
        const double lost = (real(a[0]) - (sum - taken)) + (real(b[0]) - taken);
        return {std::bit_cast<Word>(sum), std::bit_cast<Word>(real(a[1]) + (real(b[1]) + lost))};
    }
};

template <class Function>
constexpr decltype(auto) visitFold(Fold fold, const Function& function) {
    switch (fold) {
    case Fold::Count:
        return function(CountFold());
    case Fold::Greatest:
        return function(GreatestFold());
    case Fold::WholeSum:
        return function(WholeSumFold());
    case Fold::RealSum:
        break;
    }
    return function(RealSumFold());
}

constexpr std::size_t wordsIn(Fold fold) {
    return visitFold(fold, []<class Kind>(Kind) { return std::tuple_size_v<typename Kind::State>; });
}

/// What one table takes of each record.
struct RecordShape {
    std::vector<KeyWord> key;
    /// The columns of the other measures follow it.
    std::size_t countColumn = 0;
    std::vector<Fold> folds;

    /// With the count.
    std::size_t measureWords() const {
        std::size_t words = 1;
        for (const Fold fold : folds) {
            words += wordsIn(fold);
        }
        return words;
    }
    std::size_t columns() const { return countColumn + measureWords(); }
    std::size_t bucketWords() const { return key.size() + measureWords(); }
};

} // namespace milliard::aggregate
