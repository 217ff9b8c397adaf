#include "core/insight/ranking/special_pairs.h"

#include "core/insight/ranking/separation.h"
#include "core/insight/ranking/two_samples.h"

namespace milliard::ranking {
namespace {

constexpr std::size_t mostPairedColumns = 16;
constexpr std::int64_t pairedRows = 32'768;
constexpr std::size_t mostSpecialPairs = 12;
/// Otherwise the best column would be in all of them.
constexpr int mostPairsOfColumn = 3;
constexpr double leastGain = 0.01;

struct PairedColumn {
    PairedColumn() = default;
    PairedColumn(std::vector<double> pooled, const TwoSamples& samples, double knownScore);

    std::vector<double> values;
    /// About as many rows have each. Nulls count as the lowest values.
    std::vector<std::uint8_t> levels;
    double score = 0;
};

PairedColumn::PairedColumn(std::vector<double> pooled, const TwoSamples& samples, double knownScore)
    : values(std::move(pooled)), levels(values.size()) {
    const std::vector<double> sorted = sortedExcerpt(values, 1024);
    const double nullShare =
        static_cast<double>(std::ranges::count_if(values, [](double value) { return std::isnan(value); })) /
        static_cast<double>(values.size());
    std::array<double, planeLevels> starts{};
    for (std::size_t level = 1; level < planeLevels && !sorted.empty(); ++level) {
        const double share = (static_cast<double>(level) / planeLevels - nullShare) / (1 - nullShare);
        starts[level] =
            share > 0 ? sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size()))] : -HUGE_VAL;
    }
    std::array<Mix, planeLevels> bins{};
    for (std::size_t row = 0; row < values.size(); ++row) {
        std::size_t level = 0;
#pragma GCC unroll 8
        for (std::size_t stride = planeLevels / 2; stride > 0; stride /= 2) {
            level += stride * static_cast<std::size_t>(values[row] >= starts[level + stride]);
        }
        levels[row] = static_cast<std::uint8_t>(level);
        ++(row < samples.few() ? bins[level].few : bins[level].many);
    }
    score = std::max(knownScore, separationAlong({}, bins, samples.weight()));
}

struct Pairing {
    std::size_t x = 0;
    std::size_t y = 0;
    double score = 0;
    double gain = 0;
};

double scoreOfPair(const PairedColumn& x, const PairedColumn& y, const TwoSamples& samples) {
    const auto countsIn = [&](std::size_t first, std::size_t end) {
        PlaneCounts counts{};
        for (std::size_t row = first; row < end; ++row) {
            ++counts[x.levels[row] * planeLevels + y.levels[row]];
        }
        return counts;
    };
    return separationAcross(countsIn(0, samples.few()), countsIn(samples.few(), x.levels.size()), samples.weight());
}

void drawPair(SpecialPair& pair, std::span<const double> x, std::span<const double> y, const TwoSamples& samples) {
    const std::size_t few = samples.few();
    const auto rangeOf = [few](std::span<const double> values) {
        return framing(bulkOf(sortedExcerpt(values.first(few), 512), 0.03),
                       bulkOf(sortedExcerpt(values.subspan(few), 512), 0.01));
    };
    pair.selected = pair.rest = Thumbnail({rangeOf(x), rangeOf(y)}, thumbnailSide(x.size()));
    (samples.areFewSelected() ? pair.selected : pair.rest).add(x.first(few), y.first(few));
    (samples.areFewSelected() ? pair.rest : pair.selected).add(x.subspan(few), y.subspan(few));
}

/// The best, but only a few with any one column.
std::vector<Pairing> bestPairings(std::vector<Pairing> all) {
    std::ranges::stable_sort(all, std::greater(), &Pairing::gain);
    std::array<int, mostPairedColumns> uses{};
    std::vector<Pairing> best;
    for (const Pairing& each : all) {
        if (each.gain >= leastGain && best.size() < mostSpecialPairs &&
            std::max(uses[each.x], uses[each.y]) < mostPairsOfColumn) {
            ++uses[each.x];
            ++uses[each.y];
            best.push_back(each);
        }
    }
    return best;
}

} // namespace

std::vector<SpecialPair> findSpecialPairs(const Means& means, const Expression& condition,
                                          std::span<const SpecialColumn> columns, const Progress& progress) {
    std::vector<Subject> subjects;
    std::vector<double> knownScores;
    for (const SpecialColumn& column : columns) {
        if (subjects.size() < mostPairedColumns && column.standing == SpecialColumn::Standing::Ordinary &&
            (isFloat(column.subject.type) || isInteger(column.subject.type)) && column.edges.size() > 2) {
            subjects.push_back(column.subject);
            knownScores.push_back(column.score);
        }
    }
    if (subjects.size() < 2) {
        return {};
    }
    const TwoSamples samples(means, condition, subjects, pairedRows, progress);
    std::vector<PairedColumn> paired(subjects.size());
    means.executor.forEach(paired.size(), [&](std::size_t index, std::size_t) {
        paired[index] = PairedColumn(samples.numbers(index), samples, knownScores[index]);
    });
    std::vector<Pairing> all;
    for (std::size_t x = 0; x < paired.size(); ++x) {
        for (std::size_t y = x + 1; y < paired.size(); ++y) {
            all.push_back({x, y});
        }
    }
    means.executor.forEach(all.size(), [&](std::size_t index, std::size_t) {
        progress.throwIfCancelled();
        Pairing& each = all[index];
        each.score = scoreOfPair(paired[each.x], paired[each.y], samples);
        each.gain = each.score - std::max(paired[each.x].score, paired[each.y].score);
    });

    const std::vector<Pairing> best = bestPairings(std::move(all));
    std::vector<SpecialPair> pairs(best.size());
    means.executor.forEach(best.size(), [&](std::size_t index, std::size_t) {
        auto [x, y, score, gain] = best[index];
        if (!belongsAcross(subjects[x], subjects[y])) {
            std::swap(x, y);
        }
        pairs[index] = {subjects[x], subjects[y], score, gain};
        drawPair(pairs[index], paired[x].values, paired[y].values, samples);
    });
    return pairs;
}

} // namespace milliard::ranking
