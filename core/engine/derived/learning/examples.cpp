#include "core/engine/derived/learning/examples.h"

#include "core/analysis/groups/dictionary.h"
#include "core/analysis/order/row_sample.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/learn/limits.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace milliard {
namespace {

/// Gives each class a number above 0, in the order in which they are met.
class ClassNumbers {
public:
    static constexpr auto capacity = static_cast<std::size_t>(learn::limits::classes + 1);

    ClassNumbers(const std::optional<Expression>& classes, const TableInfo& table, std::size_t workers)
        : m_values(classes ? requireScalar(compile(*classes, table)) : nullptr), m_texts(capacity, workers),
          m_words(capacity, workers) {
        m_keys = !m_values || isText() ? m_values : isFloat(m_values->type) ? toFloat64(m_values) : widened(m_values);
    }

    void number(Frame& frame, std::vector<std::uint32_t>& numbers, std::size_t worker) {
        numbers.assign(frame.size(), 1);
        if (!m_keys) {
            return;
        }
        const RowFinder rowAt = [&frame](std::size_t index) { return frame.rowAt(index); };
        const Chunk keys = frame.evaluate(*m_keys);
        if (isText()) {
            m_texts.number(rowAt, keys.values<std::string_view>(), keys.nulls, numbers, worker);
        } else if (isFloat(keys.type)) {
            std::vector<std::uint64_t> words(keys.size);
            std::vector<std::uint8_t> nulls(keys.size);
            for (std::size_t row = 0; row < keys.size; ++row) {
                // Adding 0 turns -0 into 0.
                words[row] = std::bit_cast<std::uint64_t>(keys.values<double>()[row] + 0.0);
                nulls[row] = keys.isNull(row) ? 1 : 0;
            }
            m_words.number(rowAt, words, nulls.data(), numbers, worker);
        } else {
            m_words.number(rowAt, keys.values<std::uint64_t>(), keys.nulls, numbers, worker);
        }
    }

    struct Met {
        Value value;
        std::uint32_t number;
        std::uint64_t row;
    };

    /// In the order of their values.
    std::vector<Met> met(const Table& table) const {
        if (!m_values) {
            return {{{}, 1, 0}};
        }
        const std::vector<std::uint64_t> rows = isText() ? m_texts.rows() : m_words.rows();
        Gather gather;
        gather.aimAt(rows, table);
        ChunkBuffer buffer;
        const Chunk values = gather.read(*m_values, buffer);
        std::vector<Met> all;
        for (std::uint32_t number = 1; number < rows.size(); ++number) {
            all.push_back({valueAt(values, number), number, rows[number]});
        }
        std::ranges::sort(all, std::less(), &Met::value);
        return all;
    }

private:
    bool isText() const { return m_values->type == DataType::String; }

    StepPtr m_values;
    StepPtr m_keys;
    Dictionary<std::string_view> m_texts;
    Dictionary<std::uint64_t> m_words;
};

/// For each class, the share of its rows to draw.
std::vector<double> sharesToDraw(const std::vector<Examples::Class>& classes, double wanted,
                                 const std::optional<std::string>& background) {
    double total = 0;
    for (const Examples::Class& each : classes) {
        total += static_cast<double>(each.total);
    }
    const double floor = wanted / 4 / static_cast<double>(classes.size());
    std::vector<double> shares;
    for (const Examples::Class& each : classes) {
        const auto rows = static_cast<double>(each.total);
        const double share = std::max(wanted / total, floor / rows);
        // Rows that are like the selected ones, but were left among the rest, must not outvote them.
        constexpr double backgroundShare = 0.1;
        constexpr double leastBackground = 500;
        shares.push_back(each.name == background ? std::min(share, std::max(backgroundShare, leastBackground / rows))
                                                 : share);
    }
    return shares;
}

} // namespace

Examples drawExamples(const Learning& learning, const ChosenRows& rows, const Features& features, std::int64_t wanted,
                      const Resources& resources, const Progress& progress) {
    struct Part {
        std::vector<std::uint32_t> numbers;
        std::vector<std::uint32_t> complete;
        std::vector<std::int64_t> totals = std::vector<std::int64_t>(ClassNumbers::capacity);
        std::int64_t passing = 0;
        std::int64_t incomplete = 0;
        /// Each is row * capacity + label.
        std::vector<std::uint64_t> drawn;
    };
    PerWorker<Part> parts(resources);
    ClassNumbers classes(learning.classes, rows.info(), resources.workers());
    const auto scan = [&](const Progress& share, const auto& visit) {
        try {
            rows.scan(resources, share, [&](Frame& frame, std::size_t worker) {
                classes.number(frame, parts[worker].numbers, worker);
                features.findComplete(frame, parts[worker].complete);
                visit(frame, parts[worker]);
            });
        } catch (const TooManyKeys&) {
            fail("{} has more than {} values, which are too many for classes", shortened(learning.classes->text()),
                 withCommas(learn::limits::classes));
        }
    };

    scan(progress.part(0, 0.5), [](const Frame& frame, Part& part) {
        part.passing += static_cast<std::int64_t>(frame.size());
        part.incomplete += static_cast<std::int64_t>(frame.size() - part.complete.size());
        for (const std::uint32_t place : part.complete) {
            ++part.totals[part.numbers[place]];
        }
    });
    Examples examples;
    std::vector<learn::Label> labels(ClassNumbers::capacity, learn::noise);
    for (const ClassNumbers::Met& met : classes.met(*rows.table)) {
        Examples::Class each{met.row, toText(met.value)};
        parts.forEach([&](const Part& part) { each.total += part.totals[met.number]; });
        if (each.total > 0) {
            labels[met.number] = static_cast<learn::Label>(examples.classes.size());
            examples.classes.push_back(std::move(each));
        }
    }

    const std::vector<double> shares = sharesToDraw(examples.classes, static_cast<double>(wanted), learning.background);
    scan(progress.part(0.5, 1), [&](const Frame& frame, Part& part) {
        for (const std::uint32_t place : part.complete) {
            const learn::Label label = labels[part.numbers[place]];
            const auto row = static_cast<std::uint64_t>(frame.rowAt(place));
            if (label != learn::noise &&
                static_cast<double>(lotOf(row, learning.seed) >> 11) * 0x1p-53 < shares[label]) {
                part.drawn.push_back(row * ClassNumbers::capacity + label);
            }
        }
    });
    std::vector<std::uint64_t>& drawn = examples.rows;
    parts.forEach([&](const Part& part) {
        examples.passing += part.passing;
        examples.incomplete += part.incomplete;
        drawn.insert(drawn.end(), part.drawn.begin(), part.drawn.end());
    });
    hwy::Sorter()(drawn.data(), drawn.size(), hwy::SortAscending());
    for (std::uint64_t& row : drawn) {
        examples.labels.push_back(static_cast<learn::Label>(row % ClassNumbers::capacity));
        ++examples.classes[examples.labels.back()].drawn;
        row /= ClassNumbers::capacity;
    }
    return examples;
}

} // namespace milliard
