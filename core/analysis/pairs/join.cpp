#include "core/analysis/pairs/join.h"

#include "core/analysis/order/order_words.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"

#include <cmath>

namespace milliard {
namespace {

using Sides = std::array<StepPtr, 2>;

/// An int64 or a uint64, plus 2^62, as a uint64. So the numbers on either side of where the two types overlap can
/// still be within a tolerance of each other.
StepPtr raised(const StepPtr& step) {
    return kernelStep(
        "raised", DataType::UInt64, {widened(step)}, [](std::span<const Chunk> inputs, ChunkBuffer& output) {
            constexpr std::int64_t rise = std::int64_t{1} << 62;
            const std::span<std::uint64_t> values = output.values<std::uint64_t>(inputs[0].size);
            const std::span<std::uint8_t> nulls = mergedNulls(inputs, output);
            for (std::size_t row = 0; row < values.size(); ++row) {
                const bool overflows =
                    inputs[0].type == DataType::UInt64
                        ? __builtin_add_overflow(inputs[0].values<std::uint64_t>()[row], rise, &values[row])
                        : __builtin_add_overflow(inputs[0].values<std::int64_t>()[row], rise, &values[row]);
                nulls[row] |= overflows ? 1 : 0;
            }
            return Chunk::of(values, nulls.data());
        });
}

/// Both in one type, in which equal values are the same bits. What the other side cannot hold becomes null.
Sides comparable(Sides sides, bool hasTolerance) {
    const auto both = [&](auto test) { return test(sides[0]->type) && test(sides[1]->type); };
    const auto isText = [](DataType type) { return type == DataType::String; };
    if (isText(sides[0]->type) != isText(sides[1]->type)) {
        fail("one key is text and the other is a number; open one table with another type for that column");
    }
    if (both(isText)) {
        if (hasTolerance) {
            fail("a tolerance needs numeric keys");
        }
        return sides;
    }
    if (both([](DataType type) { return type == DataType::Time; })) {
        const std::int64_t finest = ticksPerDay(std::max(sides[0]->timeUnit, sides[1]->timeUnit));
        for (StepPtr& side : sides) {
            side = callStep("*", {side, constantStep(finest / ticksPerDay(side->timeUnit))});
        }
    }
    if (both(isFloat) || (hasTolerance && !both(isExact))) {
        return {toFloat64(sides[0]), toFloat64(sides[1])};
    }
    if (hasTolerance && (sides[0]->type == DataType::UInt64) != (sides[1]->type == DataType::UInt64)) {
        return {raised(sides[0]), raised(sides[1])};
    }
    const DataType type = both([](DataType each) { return each == DataType::UInt64 || isFloat(each); })
                              ? DataType::UInt64
                              : DataType::Int64;
    for (StepPtr& side : sides) {
        const StepPtr whole = convert(side, type);
        side = isFloat(side->type) ? convert(callStep("if", {callStep("=", {side, callStep("floor", {side})}), whole,
                                                             constantStep({}, type)}),
                                             type)
                                   : whole;
    }
    return sides;
}

/// Lets through all the words of some entries, and few others.
class WordSieve {
public:
    explicit WordSieve(std::span<const Entry> entries)
        : m_shift(58 - static_cast<int>(std::bit_width(entries.size()))), m_bits(std::size_t{1} << (58 - m_shift)) {
        for (const Entry& entry : entries) {
            m_bits[placeOf(entry.major) / 64] |= std::uint64_t{1} << placeOf(entry.major) % 64;
        }
    }

    bool passes(std::uint64_t word) const { return (m_bits[placeOf(word) / 64] >> placeOf(word) % 64 & 1) != 0; }

private:
    std::uint64_t placeOf(std::uint64_t word) const { return (word ^ word >> 32) * 0x9e37'79b9'7f4a'7c15 >> m_shift; }

    int m_shift;
    std::vector<std::uint64_t> m_bits;
};

/// A single number stands for itself. Text and several keys are hashed, and pairs then compared in full.
class Keys {
public:
    Keys(const std::vector<JoinKey>& keys, const TableInfo& left, const TableInfo& right, bool hasTolerance) {
        for (const JoinKey& key : keys) {
            m_keys.push_back(comparable(
                {requireScalar(compile(key.left, left)), requireScalar(compile(key.right, right))}, hasTolerance));
        }
    }

    DataType type() const { return m_keys[0][0]->type; }
    bool areHashed() const { return m_keys.size() > 1 || type() == DataType::String; }

    LargeArray<Entry> sorted(const ChosenRows& rows, std::size_t side, const std::optional<WordSieve>& sieve,
                             const Resources& resources, const Progress& progress) const {
        EntrySorter sorter(resources);
        rows.scan(resources, progress.part(0, 0.6), [&](Frame& frame, std::size_t worker) {
            std::vector<std::uint64_t> words(frame.size());
            std::vector<std::uint64_t> next(frame.size());
            std::vector<std::uint8_t> isLeftOut(frame.size());
            for (const Sides& key : m_keys) {
                const Chunk values = frame.evaluate(*key[side]);
                if (values.type == DataType::String) {
                    std::ranges::transform(values.values<std::string_view>(), next.begin(),
                                           std::hash<std::string_view>());
                } else {
                    orderWords(values, false, 0, next);
                }
                for (std::size_t row = 0; row < words.size(); ++row) {
                    words[row] = (words[row] ^ words[row] >> 29) * 0xbf58'476d'1ce4'e5b9 + next[row];
                    isLeftOut[row] |= values.isNull(row) ? 1 : 0;
                }
            }
            for (std::size_t row = 0; sieve && row < words.size(); ++row) {
                isLeftOut[row] |= sieve->passes(words[row]) ? 0 : 1;
            }
            ChunkRoom<Entry> room;
            const std::span<Entry> entries = room.first(frame.size());
            entriesOf(frame, words, entries);
            std::size_t count = 0;
            for (std::size_t row = 0; row < entries.size(); ++row) {
                entries[count] = entries[row];
                count += 1 - isLeftOut[row];
            }
            sorter.add(entries.first(count), worker);
        });
        return sorter.take(progress.part(0.6, 1));
    }

    Pairs withoutCollisions(const Pairs& pairs, const Table& left, const Table& right, const Resources& resources,
                            const Progress& progress) const {
        const LargeArray<std::uint8_t> differ(pairs.size(), resources.scratch);
        forEachBatch(pairs, left, right, resources, progress.part(0, 0.9),
                     [&](const Gather& lefts, const Gather& rights, std::size_t first) {
                         std::vector<std::uint8_t> flags;
                         std::array<ChunkBuffer, 2> buffers;
                         for (const Sides& key : m_keys) {
                             const Chunk a = lefts.read(*key[0], buffers[0]);
                             const Chunk b = rights.read(*key[1], buffers[1]);
                             flags.resize(a.size);
                             visitType(a.type, [&]<class T>(T) {
                                 for (std::size_t row = 0; row < flags.size(); ++row) {
                                     flags[row] |= a.values<T>()[row] != b.values<T>()[row] ? 1 : 0;
                                 }
                             });
                         }
                         differ.write(first, flags);
                     });
        return std::ranges::count(differ.values(), 1) == 0
                   ? pairs
                   : pairsWhere(
                         pairs, [&](std::size_t place) { return differ[place] == 0; }, resources,
                         progress.part(0.9, 1));
    }

private:
    std::vector<Sides> m_keys;
};

/// Calls `visit(left entry, right entries)`. `isBeyond(low, high)` tells whether one word lies too far above another.
template <class IsBeyond, class Visit>
void slide(std::span<const Entry> lefts, std::span<const Entry> rights, const IsBeyond& isBeyond, const Visit& visit) {
    auto low =
        std::ranges::partition_point(rights, [&](const Entry& right) { return isBeyond(right.major, lefts[0].major); });
    auto high = std::partition_point(low, rights.end(),
                                     [&](const Entry& right) { return !isBeyond(lefts[0].major, right.major); });
    for (const Entry& left : lefts) {
        while (low != rights.end() && isBeyond(low->major, left.major)) {
            ++low;
        }
        while (high != rights.end() && !isBeyond(left.major, high->major)) {
            ++high;
        }
        visit(left, std::span(low, high));
    }
}

} // namespace

Pairs joinRows(const ChosenRows& left, const ChosenRows& right, const std::vector<JoinKey>& keys, double tolerance,
               const Resources& resources, const Progress& progress) {
    if (!(tolerance >= 0 && tolerance < HUGE_VAL)) {
        fail("the tolerance must be a number from 0 on");
    }
    if (keys.empty() || (tolerance > 0 && keys.size() > 1)) {
        fail("a join needs a key, and with a tolerance only one");
    }
    const Keys compiled(keys, left.info(), right.info(), tolerance > 0);
    const bool isReal = isFloat(compiled.type()) && !compiled.areHashed();
    const auto wholeTolerance = static_cast<std::uint64_t>(std::min(tolerance, 0x1.fp63));
    const auto isBeyond = [=](std::uint64_t low, std::uint64_t high) {
        return low < high && (isReal ? doubleOf(high) - doubleOf(low) > tolerance : high - low > wholeTolerance);
    };

    EntrySorter sorter(resources);
    {
        const std::array tables{&left, &right};
        const std::size_t smaller = left.info().rows <= right.info().rows ? 0 : 1;
        std::array<LargeArray<Entry>, 2> sides;
        sides[smaller] = compiled.sorted(*tables[smaller], smaller, {}, resources, progress.part(0, 0.25));
        // A short list of keys spares a large table the sort of all its own.
        constexpr std::int64_t mostSieved = 1 << 20;
        const bool isShort = tolerance == 0 && std::ssize(sides[smaller].values()) <
                                                   std::min(mostSieved, tables[1 - smaller]->info().rows / 4);
        sides[1 - smaller] = compiled.sorted(*tables[1 - smaller], 1 - smaller,
                                             isShort ? std::optional(WordSieve(sides[smaller].values())) : std::nullopt,
                                             resources, progress.part(0.25, 0.5));
        const LargeArray<Entry>& lefts = sides[0];
        const LargeArray<Entry>& rights = sides[1];
        // Repeated keys multiply, so the pairs are counted before any is made.
        std::atomic<double> total = 0;
        resources.forEachStretch(lefts.size(), resources.sizes.slice, progress.part(0.5, 0.55),
                                 [&](std::size_t first, std::size_t count, std::size_t) {
                                     double pairs = 0;
                                     slide(lefts.values().subspan(first, count), rights.values(), isBeyond,
                                           [&](const Entry&, std::span<const Entry> partners) {
                                               pairs += static_cast<double>(partners.size());
                                           });
                                     total += pairs;
                                 });
        if (!resources.scratch.hasRoomFor(2 * total * sizeof(Entry))) {
            fail("the keys repeat so often that there would be {:.3g} pairs, too many for the cache's disk",
                 total.load());
        }
        resources.forEachStretch(lefts.size(), resources.sizes.slice, progress.part(0.55, 0.7),
                                 [&](std::size_t first, std::size_t count, std::size_t worker) {
                                     PairBuffer pairs(sorter, worker, progress);
                                     slide(lefts.values().subspan(first, count), rights.values(), isBeyond,
                                           [&](const Entry& row, std::span<const Entry> partners) {
                                               for (const Entry& partner : partners) {
                                                   pairs.add(row.minor, partner.minor);
                                               }
                                           });
                                     pairs.flush();
                                 });
    }
    const Pairs pairs = sorter.take(progress.part(0.7, 0.85));
    return compiled.areHashed()
               ? compiled.withoutCollisions(pairs, *left.table, *right.table, resources, progress.part(0.85, 1))
               : pairs;
}

} // namespace milliard
