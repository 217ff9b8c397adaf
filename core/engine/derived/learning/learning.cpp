#include "core/engine/derived/learning/learning.h"

#include "core/analysis/order/gather.h"
#include "core/base/text.h"
#include "core/engine/derived/learning/lesson.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

#include <algorithm>
#include <numeric>

namespace milliard {
namespace {

using learn::Label;

class Labeller {
public:
    Labeller(const ChosenRows& rows, const Features& features, const Examples& examples, const Lesson& lesson)
        : m_rows(rows), m_features(features), m_examples(examples), m_lesson(lesson) {}

    /// Rows without a label get the one after the last.
    void label(Frame& chunk, std::span<std::uint32_t> groups, std::span<float> probabilities) const {
        std::ranges::fill(groups, m_lesson.places.size());
        std::ranges::fill(probabilities, nullValue<float>());
        const auto give = [&](std::int64_t row, Label label, float probability) {
            if (label != learn::noise) {
                groups[row - chunk.range().first] = m_lesson.places[label];
                probabilities[row - chunk.range().first] = probability;
            }
        };
        Frame& frame = m_rows.filter.apply(chunk);
        if (frame.size() == 0) {
            return;
        }
        std::vector<std::uint32_t> places;
        m_features.findComplete(frame, places);

        const learn::Partition& fitted = m_lesson.partition;
        const std::span known = std::span(m_examples.rows).first(fitted.labels.size());
        auto next = static_cast<std::size_t>(std::ranges::lower_bound(known, chunk.range().first) - known.begin());
        std::size_t unknown = 0;
        for (const std::uint32_t place : places) {
            if (next < known.size() && std::cmp_equal(known[next], frame.rowAt(place))) {
                give(frame.rowAt(place), fitted.labels[next], fitted.probabilities[next]);
                ++next;
            } else {
                places[unknown++] = place;
            }
        }
        places.resize(unknown);

        std::vector<float> values(places.size() * m_features.size());
        std::vector<Label> labels(places.size());
        std::vector<float> found(places.size());
        if (!places.empty()) {
            m_features.read(frame, places, values);
            fitted.model->label({values, m_features.size()}, labels, found);
        }
        for (std::size_t index = 0; index < places.size(); ++index) {
            give(frame.rowAt(places[index]), labels[index], found[index]);
        }
    }

private:
    const ChosenRows& m_rows;
    const Features& m_features;
    const Examples& m_examples;
    const Lesson& m_lesson;
};

/// What stands in the column for each group, and then a null.
Chunk valuesOfGroups(const Learning& learning, const Table& table, const Examples& examples, std::size_t groups,
                     ChunkBuffer& buffer) {
    if (learning.classes) {
        std::vector<std::uint64_t> rows(groups + 1, noRow);
        std::ranges::transform(examples.classes, rows.begin(), &Examples::Class::row);
        Gather gather;
        gather.aimAt(rows, table);
        return gather.read(*compile(*learning.classes, table.info), buffer);
    }
    const std::span<std::int32_t> numbers = buffer.values<std::int32_t>(groups + 1);
    const std::span<std::uint8_t> nulls = buffer.nulls(groups + 1);
    std::iota(numbers.begin(), numbers.end(), 1);
    std::ranges::fill(nulls, 0);
    nulls.back() = 1;
    return Chunk::of(numbers, nulls.data());
}

/// Returns how many rows each group has.
std::vector<std::int64_t> labelAll(const Labeller& labeller, const Table& table, const Chunk& values,
                                   std::span<ColumnAppender> to, const Resources& resources, const Progress& progress) {
    const std::size_t chunkRows = resources.shape.chunkRows;
    const auto waveRows = static_cast<std::int64_t>(32 * chunkRows * resources.workers());
    std::vector<std::int64_t> sizes(values.size);
    std::vector<std::uint32_t> groups;
    std::vector<float> probabilities;
    PerWorker<std::optional<Frame>> frames(resources);
    ChunkBuffer buffer;
    for (std::int64_t start = 0; start < table.info.rows; start += waveRows) {
        const double done = static_cast<double>(start) / static_cast<double>(table.info.rows);
        groups.resize(std::min(waveRows, table.info.rows - start));
        probabilities.resize(groups.size());
        resources.forEachStretch(groups.size(), chunkRows, progress.part(done, done),
                                 [&](std::size_t first, std::size_t count, std::size_t worker) {
                                     Frame& frame = frames[worker] ? *frames[worker] : frames[worker].emplace(table);
                                     frame.moveTo({start + static_cast<std::int64_t>(first), count});
                                     labeller.label(frame, std::span(groups).subspan(first, count),
                                                    std::span(probabilities).subspan(first, count));
                                 });
        for (const std::uint32_t group : groups) {
            ++sizes[group];
        }
        to[0].append(buffer.gather(values, groups));
        to[1].append(Chunk::of(std::span(probabilities)));
    }
    table.checkIntact();
    sizes.pop_back();
    return sizes;
}

void requireExamples(const Learning& learning, const Examples& examples) {
    if (examples.passing == 0) {
        fail("there are no rows to learn from");
    }
    if (examples.passing == examples.incomplete) {
        fail("no row has a value for every expression, so there is nothing to learn from");
    }
    if (learning.classifies() && examples.classes.size() < 2) {
        fail("it takes two classes to tell apart, and the rows that have every value hold {}",
             examples.classes.empty() ? "none" : "only '" + shortened(examples.classes[0].name) + "'");
    }
    if (examples.rows.size() < 2) {
        fail("there is only one row to learn from");
    }
}

std::vector<std::string> warningsOfConstants(const Learning& learning, const std::vector<std::size_t>& constants) {
    if (constants.size() == learning.features.size()) {
        fail("all rows have the same values, so nothing tells them apart");
    }
    std::vector<std::string> warnings(constants.size());
    std::ranges::transform(constants, warnings.begin(), [&](std::size_t feature) {
        return shortened(learning.features[feature].text()) +
               " has the same value in all the rows that were fitted, and was left out";
    });
    return warnings;
}

std::string summaryOf(const Learning& learning, const Lesson& lesson) {
    const LearningReport& report = lesson.report;
    const auto counted = [](std::int64_t count, std::string_view one, std::string_view many) {
        return fmt::format("{} {}", withCommas(count), count == 1 ? one : many);
    };
    const auto groups = std::ssize(report.groups);
    std::string text =
        learning.classifies()
            ? fmt::format("{} put {} rows into {} classes.", lesson.method, withCommas(report.rows - report.incomplete),
                          groups)
            : fmt::format("{} found {} in {} rows{}.", lesson.method, counted(groups, "cluster", "clusters"),
                          withCommas(report.rows - report.incomplete),
                          report.noise > 0 ? ", of which " + counted(report.noise, "is noise", "are noise") : "");
    if (report.isSampled || learning.classifies()) {
        text += fmt::format(" It was fitted to {}{} rows, and then labelled all.",
                            report.isSampled ? "a sample of " : "", withCommas(report.fitted));
    }
    if (report.heldOut > 0) {
        text += fmt::format(" Its accuracy on {} held out is {:.3f}.", withCommas(report.heldOut), report.accuracy);
    }
    if (report.incomplete > 0) {
        text += fmt::format(" {} a value, and got no label.",
                            counted(report.incomplete, "more row lacks", "more rows lack"));
    }
    return text;
}

} // namespace

std::vector<ColumnInfo> learntColumns(const Learning& learning) {
    checkSettings(learning);
    const TableInfo& table = learning.table->info();
    [[maybe_unused]] const Features features(learning.features, table);
    ColumnInfo label{.name = "label", .type = DataType::Int32};
    if (learning.classes) {
        const StepPtr classes = requireScalar(compile(*learning.classes, table));
        label.type = classes->type;
        label.timeUnit = classes->timeUnit;
    }
    return {label, {.name = "probability", .type = DataType::Float32, .description = "how sure the label is"}};
}

std::vector<std::string> writeLearnt(const Learning& learning, const ChosenRows& rows, TableInfo& learnt,
                                     std::span<ColumnAppender> to, const Resources& resources,
                                     const Progress& progress) {
    const Table& table = *rows.table;
    Features features(learning.features, table.info);
    const Examples examples =
        drawExamples(learning, rows, features, examplesWanted(learning), resources, progress.part(0, 0.05));
    requireExamples(learning, examples);
    std::vector<std::string> warnings = warningsOfConstants(
        learning, features.fitScales(table, examples.rows, learning.isScaled, resources, progress.part(0.05, 0.05)));
    // Fitting a row takes some ten times as long as labelling one.
    const auto work = 10 * static_cast<double>(examples.rows.size());
    const double fitted = 0.05 + 0.95 * work / (work + static_cast<double>(examples.passing));
    Lesson lesson =
        learnFrom(learning, examples,
                  {features.read(table, examples.rows, resources, progress.part(0.05, 0.05)), features.size()},
                  resources, progress.part(0.05, fitted));
    warnings.insert(warnings.end(), lesson.warnings.begin(), lesson.warnings.end());

    ChunkBuffer buffer;
    const Chunk values = valuesOfGroups(learning, table, examples, lesson.places.size(), buffer);
    const std::vector<std::int64_t> sizes =
        labelAll(Labeller(rows, features, examples, lesson), table, values, to, resources, progress.part(fitted, 1));

    LearningReport& report = lesson.report;
    report.noise = report.rows - report.incomplete - std::reduce(sizes.begin(), sizes.end());
    for (std::size_t group = 0; group < sizes.size(); ++group) {
        report.groups[group].rows = sizes[group];
    }
    if (!learning.classifies()) {
        std::erase_if(report.groups, [](const LearningReport::Group& group) { return group.rows == 0; });
    }
    report.storeIn(learnt);
    learnt.description = learnt.columns[0].description = summaryOf(learning, lesson);
    return warnings;
}

} // namespace milliard
