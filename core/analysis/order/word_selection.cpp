#include "core/analysis/order/word_selection.h"

#include "core/analysis/order/order_words.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace milliard {
namespace {

/// Words from `low` to `high`, among which some wanted ones are.
struct Bracket {
    std::uint64_t low = 0;
    std::uint64_t high = UINT64_MAX;
    /// At most.
    std::uint64_t count = 0;
    /// The place of each wanted word in the answer, and its rank in this bracket.
    std::vector<std::pair<std::size_t, std::uint64_t>> wanted;

    bool isCollected = false;
    int shift = 0;
};

/// What a pass finds in a bracket: its words, or how many are in each bin.
struct Findings {
    std::vector<std::uint64_t> numbers;
    std::uint64_t least = UINT64_MAX;
    std::uint64_t most = 0;

    void add(const Bracket& bracket, std::span<const std::uint64_t> words) {
        if (bracket.isCollected) {
            numbers.insert(numbers.end(), words.begin(), words.end());
            return;
        }
        numbers.resize(((bracket.high - bracket.low) >> bracket.shift) + 1);
        const std::uint64_t low = bracket.low;
        const int shift = bracket.shift;
        for (const std::uint64_t word : words) {
            ++numbers[(word - low) >> shift];
        }
        const auto [lowest, highest] = extremesOf(words);
        least = std::min(least, lowest);
        most = std::max(most, highest);
    }

    void merge(const Bracket& bracket, Findings other) {
        if (numbers.empty()) {
            *this = std::move(other);
            return;
        }
        if (bracket.isCollected) {
            add(bracket, other.numbers);
            return;
        }
        numbers.resize(std::max(numbers.size(), other.numbers.size()));
        std::transform(other.numbers.begin(), other.numbers.end(), numbers.begin(), numbers.begin(), std::plus());
        least = std::min(least, other.least);
        most = std::max(most, other.most);
    }

    static std::pair<std::uint64_t, std::uint64_t> extremesOf(std::span<const std::uint64_t> words) {
        std::uint64_t lowest = UINT64_MAX;
        std::uint64_t highest = 0;
        for (const std::uint64_t word : words) {
            lowest = std::min(lowest, word);
            highest = std::max(highest, word);
        }
        return {lowest, highest};
    }
};

std::span<const std::uint64_t> wordsWithin(const Bracket& bracket, std::span<const std::uint64_t> words,
                                           std::span<std::uint64_t> room) {
    const std::uint64_t low = bracket.low;
    const std::uint64_t width = bracket.high - low;
    if (width == UINT64_MAX) {
        return words;
    }
    std::size_t count = 0;
    for (const std::uint64_t word : words) {
        room[count] = word;
        count += word - low <= width ? 1 : 0;
    }
    return room.first(count);
}

std::vector<Findings> examine(std::vector<Bracket>& brackets, const WordScan& scan, const Resources& resources,
                              const Progress& progress) {
    const int binBits = brackets.size() <= 16 ? 16 : 10;
    for (Bracket& bracket : brackets) {
        bracket.isCollected = bracket.count <= resources.sizes.run / brackets.size();
        bracket.shift = std::max(static_cast<int>(std::bit_width(bracket.high - bracket.low)) - binBits, 0);
    }
    PerWorker<std::vector<Findings>> parts(resources);
    scan.run(progress, [&](std::span<const std::uint64_t> words, std::size_t worker) {
        ChunkRoom<std::uint64_t> inside;
        parts[worker].resize(brackets.size());
        for (std::size_t index = 0; index < brackets.size(); ++index) {
            parts[worker][index].add(brackets[index], wordsWithin(brackets[index], words, inside.first(words.size())));
        }
    });
    std::vector<Findings> whole(brackets.size());
    parts.forEach([&](std::vector<Findings>& part) {
        for (std::size_t index = 0; index < part.size(); ++index) {
            whole[index].merge(brackets[index], std::move(part[index]));
        }
    });
    return whole;
}

/// Fills in the answers that are known now, and adds a narrower bracket for the others.
void narrow(const Bracket& bracket, Findings found, std::vector<std::uint64_t>& answers,
            std::vector<Bracket>& narrower) {
    std::vector<std::uint64_t>& numbers = found.numbers;
    if (bracket.isCollected) {
        auto wanted = bracket.wanted;
        std::ranges::sort(wanted, {}, &std::pair<std::size_t, std::uint64_t>::second);
        auto unsorted = numbers.begin();
        for (const auto& [place, rank] : wanted) {
            const auto nth = numbers.begin() + static_cast<std::ptrdiff_t>(rank);
            std::nth_element(std::exchange(unsorted, nth), nth, numbers.end());
            answers[place] = *nth;
        }
        return;
    }
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    std::map<std::size_t, Bracket> bins;
    for (const auto& [place, rank] : bracket.wanted) {
        const auto bin = static_cast<std::size_t>(std::ranges::upper_bound(numbers, rank) - numbers.begin());
        const std::uint64_t before = bin == 0 ? 0 : numbers[bin - 1];
        const std::uint64_t start = bracket.low + (bin << bracket.shift);
        const std::uint64_t low = std::max(start, found.least);
        const std::uint64_t high =
            std::min(start + std::min((std::uint64_t{1} << bracket.shift) - 1, bracket.high - start), found.most);
        answers[place] = low;
        if (low < high) {
            bins.try_emplace(bin, Bracket{low, high, numbers.at(bin) - before})
                .first->second.wanted.emplace_back(place, rank - before);
        }
    }
    for (auto& [bin, inner] : bins) {
        narrower.push_back(std::move(inner));
    }
}

} // namespace

WordScan wordsIn(const ChosenRows& rows, WordSource source, const Resources& resources) {
    return {static_cast<std::uint64_t>(rows.info().rows),
            [&rows, &resources, source = std::move(source)](const Progress& progress, const WordVisitor& visit) {
                rows.scan(resources, progress, [&](Frame& frame, std::size_t worker) {
                    ChunkRoom<std::uint64_t> room;
                    visit(room.first(source(frame, room.first(frame.size()))), worker);
                });
            }};
}

std::vector<std::uint64_t> selectWords(const WordScan& scan,
                                       const std::function<std::vector<std::uint64_t>(std::uint64_t)>& ranksAmong,
                                       const Resources& resources, const Progress& progress) {
    std::vector<Bracket> brackets{{.count = scan.count}};
    std::vector<std::uint64_t> answers;
    // Two passes are usual, and five the most.
    for (double done = 0; !brackets.empty(); done = (1 + done) / 2) {
        std::vector<Findings> found = examine(brackets, scan, resources, progress.part(done, (1 + done) / 2));
        if (done == 0) {
            const std::vector<std::uint64_t>& numbers = found[0].numbers;
            for (const std::uint64_t rank : ranksAmong(
                     brackets[0].isCollected ? numbers.size()
                                             : std::accumulate(numbers.begin(), numbers.end(), std::uint64_t{0}))) {
                brackets[0].wanted.emplace_back(answers.size(), rank);
                answers.emplace_back();
            }
        }
        std::vector<Bracket> narrower;
        for (std::size_t index = 0; index < brackets.size(); ++index) {
            narrow(brackets[index], std::move(found[index]), answers, narrower);
        }
        brackets = std::move(narrower);
    }
    return answers;
}

} // namespace milliard
