#include "core/engine/derived/learning/lesson.h"

#include "core/analysis/order/row_sample.h"
#include "core/base/text.h"
#include "core/learn/limits.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace milliard {
namespace {

using learn::Label;
using Method = Learning::Method;

/// One in so many examples of each class is not fitted, but used for the scores.
constexpr std::int64_t heldOutOneIn = 5;

std::int64_t givenOr(std::int64_t given, std::int64_t usual) {
    return given > 0 ? given : usual;
}

std::vector<Label> labelsOf(const learn::Model& model, learn::Points points, const Resources& resources,
                            const Progress& progress) {
    std::vector<Label> labels(points.size());
    resources.forEachStretch(
        points.size(), maxChunkRows, progress, [&](std::size_t first, std::size_t count, std::size_t) {
            std::vector<float> probabilities(count);
            model.label(points.part(first, count), std::span(labels).subspan(first, count), probabilities);
        });
    return labels;
}

void numberBySize(Lesson& lesson, std::span<const Label> labels, std::size_t clusters) {
    std::vector<std::int64_t> sizes(clusters);
    for (const Label label : labels) {
        if (label != learn::noise) {
            ++sizes[label];
        }
    }
    std::vector<std::uint32_t> order(clusters);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t label) { return sizes[label]; });
    lesson.places.resize(clusters);
    for (std::uint32_t place = 0; place < clusters; ++place) {
        lesson.places[order[place]] = place;
        lesson.report.groups.push_back({std::to_string(place + 1)});
    }
}

void findDenseClusters(Lesson& lesson, const Learning& learning, const learn::Fitting& fitting, std::int64_t total) {
    constexpr std::int64_t usualSize = 20;
    constexpr std::int64_t leastInSample = 5;
    const auto fitted = static_cast<std::int64_t>(fitting.points.size());
    const double rowsForEach = static_cast<double>(total) / static_cast<double>(fitted);
    learn::HdbscanSettings settings{std::max(usualSize, fitted / 2'000), 0, learning.takesLeaves};
    if (learning.leastSize > 0) {
        settings.leastSize = std::llround(static_cast<double>(learning.leastSize) / rowsForEach);
    }
    const bool isTooFine = fitted < total && settings.leastSize < leastInSample;
    settings.leastSize = isTooFine ? leastInSample : settings.leastSize;
    settings.neighbours = givenOr(learning.neighbours, std::min(settings.leastSize, usualSize));
    const std::string leastRows = withCommas(learning.leastSize > 0 && !isTooFine
                                                 ? learning.leastSize
                                                 : std::llround(static_cast<double>(settings.leastSize) * rowsForEach));
    lesson.method = fmt::format("HDBSCAN (at least {} rows, {} neighbours{})", leastRows, settings.neighbours,
                                learning.takesLeaves ? ", leaves" : "");
    if (isTooFine) {
        lesson.warnings.push_back(fmt::format(
            "the sample shows no cluster of under {} rows; fit more rows, or cluster a selection", leastRows));
    }
    lesson.partition = learn::fitHdbscan(fitting, settings);
    numberBySize(lesson, lesson.partition.labels, std::ranges::max(lesson.partition.labels) + 1);
    if (lesson.places.empty()) {
        lesson.warnings.push_back(fmt::format("all rows are noise, since they never part into two groups of {} rows "
                                              "each; try a lower least size, or fewer expressions",
                                              leastRows));
    }
}

void findCentres(Lesson& lesson, const Learning& learning, const learn::Fitting& fitting, const Resources& resources) {
    const auto clusters = static_cast<int>(givenOr(learning.clusters, 8));
    const bool isMixture = learning.method == Method::Mixture;
    lesson.method = fmt::format("{} (seed {})", isMixture ? "A Gaussian mixture" : "k-means", learning.seed);
    lesson.partition.model = isMixture ? learn::fitMixture(fitting, clusters) : learn::fitKMeans(fitting, clusters);
    numberBySize(lesson, labelsOf(*lesson.partition.model, fitting.points, resources, fitting.progress.part(1, 1)),
                 clusters);
}

struct Taught {
    std::vector<float> values;
    std::vector<Label> labels;
};

/// The examples to fit, and those to hold out.
std::array<Taught, 2> parted(const Examples& examples, learn::Points points, std::uint64_t seed) {
    std::vector<std::pair<std::uint64_t, std::size_t>> shuffled;
    shuffled.reserve(points.size());
    for (std::size_t index = 0; index < points.size(); ++index) {
        // With the seed that drew them, their lots would all be low.
        shuffled.emplace_back(lotOf(examples.rows[index], ~seed), index);
    }
    std::ranges::sort(shuffled);
    std::vector<std::int64_t> met(examples.classes.size());
    std::array<Taught, 2> parts;
    for (const auto& [lot, index] : shuffled) {
        Taught& part = parts[++met[examples.labels[index]] % heldOutOneIn == 0 ? 1 : 0];
        part.values.insert(part.values.end(), points[index], points[index] + points.dimensions);
        part.labels.push_back(examples.labels[index]);
    }
    return parts;
}

/// Each held-out row stands for its share of all in its class, so the scores are those of the table and not the sample.
void score(LearningReport& report, const Examples& examples, std::span<const Label> truths,
           std::span<const Label> guesses) {
    for (const Examples::Class& each : examples.classes) {
        report.groups.push_back({.name = each.name, .heldOut = each.drawn / heldOutOneIn});
    }
    std::vector<double> right(examples.classes.size());
    std::vector<double> guessed(examples.classes.size());
    for (std::size_t index = 0; index < truths.size(); ++index) {
        const Label truth = truths[index];
        const double weight =
            static_cast<double>(examples.classes[truth].total) / static_cast<double>(report.groups[truth].heldOut);
        guessed[guesses[index]] += weight;
        right[truth] += guesses[index] == truth ? weight : 0;
    }
    for (std::size_t label = 0; label < right.size(); ++label) {
        if (LearningReport::Group& group = report.groups[label]; group.heldOut > 0) {
            group.precision = right[label] / guessed[label];
            group.recall = std::min(right[label] / static_cast<double>(examples.classes[label].total), 1.0);
        }
    }
    report.accuracy = std::reduce(right.begin(), right.end()) / std::reduce(guessed.begin(), guessed.end());
}

void classify(Lesson& lesson, const Learning& learning, const Examples& examples, const learn::Fitting& all,
              const Resources& resources) {
    const auto [taught, heldOut] = parted(examples, all.points, all.seed);
    const Progress progress = all.progress.part(0, 0.9);
    const learn::Fitting fitting{{taught.values, all.points.dimensions}, all.seed, all.executor, progress};
    const learn::Classes classes{taught.labels, static_cast<int>(examples.classes.size())};
    if (learning.method == Method::Forest) {
        const auto trees = static_cast<int>(givenOr(learning.trees, 100));
        lesson.method = fmt::format("A random forest ({} trees, seed {})", trees, learning.seed);
        lesson.partition.model = learn::fitForest(fitting, classes, trees);
    } else {
        const auto neighbours = static_cast<int>(givenOr(learning.neighbours, 5));
        lesson.method = fmt::format("A vote of the {} nearest (seed {})", neighbours, learning.seed);
        lesson.partition.model = learn::fitNeighbours(fitting, classes, neighbours);
    }
    lesson.places.resize(examples.classes.size());
    std::iota(lesson.places.begin(), lesson.places.end(), 0);
    lesson.report.fitted = std::ssize(taught.labels);
    lesson.report.heldOut = std::ssize(heldOut.labels);
    score(lesson.report, examples, heldOut.labels,
          labelsOf(*lesson.partition.model, {heldOut.values, all.points.dimensions}, resources,
                   all.progress.part(0.9, 1)));
    if (const auto few = std::ranges::find(lesson.report.groups, 0, &LearningReport::Group::heldOut);
        few != lesson.report.groups.end()) {
        lesson.warnings.push_back(fmt::format("the class '{}' has fewer than {} examples, which is too few to test it",
                                              shortened(few->name), heldOutOneIn));
    }
}

} // namespace

void checkSettings(const Learning& learning) {
    const auto check = [&](std::string_view what, std::int64_t value, std::int64_t least, std::int64_t most,
                           std::initializer_list<Method> methods) {
        if (value != 0 && methods.size() > 0 && std::ranges::count(methods, learning.method) == 0) {
            fail("the method {} takes no {}", methodNames.at(static_cast<std::size_t>(learning.method)), what);
        }
        if (value != 0 && (value < least || value > most)) {
            fail("the {} must be from {} to {}", what, least, withCommas(most));
        }
    };
    check("size of the sample", learning.fittedRows, 100, learn::limits::fittedRows, {});
    check("number of clusters", learning.clusters, 1, learn::limits::clusters, {Method::KMeans, Method::Mixture});
    check("least size", learning.leastSize, 2, 1'000'000'000, {Method::Hdbscan});
    check("leaves", learning.takesLeaves ? 1 : 0, 1, 1, {Method::Hdbscan});
    check("number of neighbours", learning.neighbours, 1, learn::limits::neighbours,
          {Method::Hdbscan, Method::Neighbours});
    check("number of trees", learning.trees, 1, learn::limits::trees, {Method::Forest});
    if (learning.classifies() != learning.classes.has_value()) {
        fail("classes are what a forest and neighbours need, and clustering does not");
    }
}

std::int64_t examplesWanted(const Learning& learning) {
    // A search for neighbours costs about twice as much with each further dimension.
    const auto forSearches = [&](std::int64_t most) {
        return std::max<std::int64_t>(most >> (std::clamp<std::size_t>(learning.features.size(), 5, 25) - 5) / 2,
                                      30'000);
    };
    const std::array<std::int64_t, methodNames.size()> usual{forSearches(1'000'000), 1'000'000, 300'000, 250'000,
                                                             forSearches(250'000)};
    return givenOr(learning.fittedRows, usual.at(static_cast<std::size_t>(learning.method)));
}

Lesson learnFrom(const Learning& learning, const Examples& examples, learn::Points points, const Resources& resources,
                 const Progress& progress) {
    Lesson lesson{.report = {.rows = examples.passing,
                             .incomplete = examples.incomplete,
                             .fitted = std::ssize(examples.rows),
                             .isSampled = std::ranges::any_of(
                                 examples.classes, [](const auto& each) { return each.drawn < each.total; })}};
    const learn::Fitting fitting{points, static_cast<std::uint64_t>(learning.seed), resources.executor, progress};
    if (learning.classifies()) {
        classify(lesson, learning, examples, fitting, resources);
    } else if (learning.method == Method::Hdbscan) {
        findDenseClusters(lesson, learning, fitting, examples.classes[0].total);
    } else {
        findCentres(lesson, learning, fitting, resources);
    }
    return lesson;
}

} // namespace milliard
