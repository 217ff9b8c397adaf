#include "core/insight/ranking/special.h"

#include "core/analysis/statistics/tally_builder.h"
#include "core/insight/ranking/separation.h"
#include "core/insight/ranking/special_pairs.h"
#include "core/insight/ranking/two_samples.h"

#include <cfloat>
#include <future>
#include <numeric>
#include <set>

namespace milliard::ranking {
namespace {

using Binning = SpecialColumn::Binning;
using TextCounts = decltype(Categories::counts);

constexpr std::int64_t estimatedRows = 4096;
constexpr std::size_t mostTexts = 200;
/// A selection is counted apart during a reading of all rows. But if the tallies of those are remembered, one that is
/// smaller than this is fetched instead.
constexpr std::int64_t fetchedOneIn = 32;

/// The middle half of the different values, so that a spike at a sentinel does not stretch it.
Interval coreOf(const Chunk& sample) {
    ChunkBuffer buffer;
    std::vector<double> values = sortedExcerpt(numbersOf(sample, buffer), 256);
    if (values.empty()) {
        return {-1, 1};
    }
    const double median = values[values.size() / 2];
    values.erase(std::unique(values.begin(), values.end()), values.end());
    Interval core = bulkOf(values, 0.25);
    if (!isFloat(sample.type) && values.size() <= 64 && values.back() - values.front() < 4000) {
        // Each code or count near the median gets a bin of its own.
        core = Interval{-16, 16}.shifted(median);
    }
    if (!TallyBins::suits(core)) {
        const double reach = std::max(std::abs(median) / 512, 1e-26);
        core = Interval{median - reach, median + reach}.clippedTo({-DBL_MAX, DBL_MAX});
    }
    // Many rows may have the very median, which is then best known as the middle of a bin.
    const double width = core.size() / 64;
    const Interval moved = core.shifted(std::fmod(median - core.low, width) - width / 2);
    return TallyBins::suits(moved) ? moved : core;
}

void addNames(const Expression& expression, std::set<std::string>& names) {
    if (expression.kind() == Expression::Kind::Name) {
        names.insert(expression.name());
    }
    for (const Expression& argument : expression.arguments()) {
        addNames(argument, names);
    }
}

Spread spreadOf(std::vector<std::int64_t> counts, std::int64_t rows) {
    Spread spread{std::move(counts)};
    spread.nulls = rows - spread.values();
    return spread;
}

Spread without(Spread all, const Spread& some) {
    std::ranges::transform(all.counts, some.counts, all.counts.begin(), std::minus());
    all.nulls -= some.nulls;
    return all;
}

/// An engine answers what it remembers even if the query is cancelled from the start.
bool isRemembered(Engine& engine, const Query& query) {
    const std::stop_source stop;
    stop.request_stop();
    try {
        return engine.await(query, Progress(stop.get_token())).way == Answer::Way::Remembered;
    } catch (const Cancelled&) {
        return false;
    }
}

/// Asks them side by side, so that they share a pass. Failures are left to the caller.
std::vector<Answer> awaitTogether(Engine& engine, std::span<const Query> queries, const Progress& progress) {
    // A server takes only so many at once.
    constexpr std::size_t atOnce = 10;
    std::vector<Answer> answers;
    while (answers.size() < queries.size()) {
        const std::size_t first = answers.size();
        const std::size_t end = std::min(first + atOnce, queries.size());
        const auto shareAt = [&](std::size_t done) {
            return static_cast<double>(done) / static_cast<double>(queries.size());
        };
        std::vector<std::future<Answer>> awaited;
        for (std::size_t index = first; index < end; ++index) {
            const auto promise = std::make_shared<std::promise<Answer>>();
            awaited.push_back(promise->get_future());
            const Progress told = index == first ? progress.part(shareAt(first), shareAt(end)) : Progress();
            engine.ask(queries[index], progress.stopToken(), [promise, told](const Answer& answer) {
                answer.isFinal() ? promise->set_value(answer) : told.tell(answer.progress);
            });
        }
        for (std::future<Answer>& answer : awaited) {
            answers.push_back(answer.get());
        }
        if (std::ranges::count(answers, Answer::Status::Cancelled, &Answer::status) > 0) {
            throw Cancelled();
        }
    }
    return answers;
}

template <class Kind>
const Kind& requiredOf(const Answer& answer) {
    if (answer.status == Answer::Status::Failed) {
        throw Error(answer.error);
    }
    return *answer.as<Kind>();
}

/// The columns of one ranking, in the order of their subjects, as they are counted on samples and then on all rows.
class Comparer {
public:
    Comparer(const Means& means, const Expression& condition, const std::vector<Subject>& subjects,
             const Progress& progress)
        : m_means(means), m_membership(means.table.scope().resolve(Selection(condition).membership())),
          m_samples(means, condition, subjects, estimatedRows, progress), m_cores(subjects.size(), Interval{-1, 1}),
          m_fewRows(m_samples.fewRows()) {
        std::set<std::string> defining;
        addNames(m_membership, defining);
        for (const Subject& subject : m_fewRows > 0 ? std::span(subjects) : std::span<const Subject>()) {
            std::set<std::string> used;
            addNames(subject.resolved, used);
            const bool isDefining = !used.empty() && std::ranges::includes(defining, used);
            using enum SpecialColumn::Standing;
            m_columns.push_back({subject, isDefining ? Defining : subject.isIdentifier ? Identifier : Ordinary});
        }
    }

    void countSamples() {
        std::vector<Tallier> talliers(m_means.executor.workers());
        m_means.executor.forEach(m_columns.size(), [&](std::size_t index, std::size_t worker) {
            m_columns[index].subject.type == DataType::String ? countSampledTexts(index)
                                                              : countSampledNumbers(index, talliers[worker]);
        });
    }

    void countAllRows(const Progress& progress) {
        std::vector<std::size_t> tallied;
        std::vector<std::size_t> grouped;
        for (std::size_t index = 0; index < m_columns.size(); ++index) {
            (m_columns[index].binning == Binning::Texts ? grouped : tallied).push_back(index);
        }
        std::vector<Query> queries = tallyQueries(tallied);
        const std::size_t firstOfTexts = queries.size();
        for (const std::size_t index : grouped) {
            const CategoriesRequest request{m_columns[index].subject.resolved};
            queries.push_back({m_means.table.table, m_means.table.where(), request});
            queries.push_back({m_means.table.table, m_samples.whereFew(), request});
        }
        const std::vector<Answer> answers = awaitTogether(m_means.engine, queries, progress);
        takeTallies(tallied, std::span(answers).first(firstOfTexts));

        // These have turned out to have too many values. Any other failure comes again when they are tallied.
        std::vector<std::size_t> demoted;
        for (std::size_t next = firstOfTexts; const std::size_t index : grouped) {
            const Answer& all = answers[next++];
            const Answer& few = answers[next++];
            if (all.status == Answer::Status::Exact) {
                takeTexts(index, requiredOf<Categories>(few).counts, m_fewRows, requiredOf<Categories>(all).counts,
                          m_samples.allRows(), 1);
            } else {
                m_columns[index].binning = Binning::Presence;
                demoted.push_back(index);
            }
        }
        if (!demoted.empty()) {
            takeTallies(demoted, awaitTogether(m_means.engine, tallyQueries(demoted), progress.part(1, 1)));
        }
    }

    Special ranking(bool isExact) const {
        Special special{m_fewRows, m_samples.allRows() - m_fewRows, isExact, m_columns};
        if (!m_samples.areFewSelected()) {
            std::swap(special.selectedRows, special.restRows);
        }
        std::ranges::stable_sort(special.columns, {},
                                 [](const SpecialColumn& column) { return std::pair(column.standing, -column.score); });
        return special;
    }

private:
    std::int64_t sampledFew() const { return static_cast<std::int64_t>(m_samples.few()); }
    std::int64_t sampledRows() const { return sampledFew() + static_cast<std::int64_t>(m_samples.many()); }

    void countSampledNumbers(std::size_t index, Tallier& tallier) {
        m_cores[index] = coreOf(m_samples.ofAllRows(index));
        const std::vector<double> values = m_samples.numbers(index);
        std::vector<std::uint8_t> isFew(values.size());
        std::fill_n(isFew.begin(), m_samples.few(), 1);
        TallyCells cells;
        const Chunk chunk = Chunk::of(std::span(values));
        tallier.startRows(values.size(), Chunk::of(std::span(isFew)));
        tallier.add(TallyBins(m_cores[index]), chunk, chunk, cells);

        std::vector<std::int64_t> few(TallyBins::count);
        std::vector<std::int64_t> all(TallyBins::count);
        for (std::size_t bin = 0; bin < TallyBins::count; ++bin) {
            few[bin] = cells.at(true, bin);
            all[bin] = few[bin] + cells.at(false, bin);
        }
        takeBins(index, spreadOf(std::move(few), sampledFew()), spreadOf(std::move(all), sampledRows()),
                 m_samples.weight());
    }

    void countSampledTexts(std::size_t index) {
        TextCounts few;
        TextCounts all;
        std::int64_t fewValues = 0;
        std::int64_t allValues = 0;
        for (std::size_t row = 0; const std::optional<std::string_view>& text : m_samples.texts(index)) {
            const bool isFew = row++ < m_samples.few();
            allValues += text ? 1 : 0;
            fewValues += text && isFew ? 1 : 0;
            if (text && all.size() <= mostTexts) {
                ++all[std::string(*text)];
                few[std::string(*text)] += isFew ? 1 : 0;
            }
        }
        m_columns[index].binning = all.size() > mostTexts ? Binning::Presence : Binning::Texts;
        if (all.size() > mostTexts) {
            takeBins(index, spreadOf({fewValues}, sampledFew()), spreadOf({allValues}, sampledRows()),
                     m_samples.weight());
        } else {
            takeTexts(index, few, sampledFew(), all, sampledRows(), m_samples.weight());
        }
    }

    std::vector<Query> tallyQueries(std::span<const std::size_t> indices) const {
        TalliesRequest request;
        for (const std::size_t index : indices) {
            const Expression& value = m_columns[index].subject.resolved;
            request.expressions.push_back(m_columns[index].binning == Binning::Numbers
                                              ? value
                                              : Expression::call("if", {Expression::call("is null", {value}),
                                                                        Expression(), Expression::literal(0.0)}));
            request.cores.push_back(m_cores[index]);
        }
        const TableState& table = m_means.table;
        const Query all{table.table, table.where(), request};
        // A server cannot be asked what it remembers, and is left to find out.
        if (m_fewRows < m_samples.allRows() / fetchedOneIn &&
            (!table.table->abilities().isHere || isRemembered(m_means.engine, all))) {
            return {all, {table.table, m_samples.whereFew(), request}};
        }
        request.condition = m_samples.areFewSelected() ? m_membership : Expression::call("not", {m_membership});
        return {{table.table, table.where(), std::move(request)}};
    }

    void takeTallies(std::span<const std::size_t> indices, std::span<const Answer> answers) {
        const auto& all = requiredOf<Tallies>(answers[0]);
        const Tallies few =
            answers.size() > 1 ? requiredOf<Tallies>(answers[1]) : Tallies{all.rowsWhereTrue, all.countsWhereTrue};
        m_fewRows = few.rows;
        m_means.executor.forEach(indices.size(), [&](std::size_t place, std::size_t) {
            const auto spreadIn = [&](const Tallies& tallies) {
                Spread spread = spreadOf(tallies.counts[place], tallies.rows);
                return m_columns[indices[place]].binning == Binning::Numbers ? spread
                                                                             : Spread{{spread.values()}, spread.nulls};
            };
            takeBins(indices[place], spreadIn(few), spreadIn(all), 1);
        });
    }

    void takeTexts(std::size_t index, const TextCounts& few, std::int64_t fewRows, const TextCounts& all,
                   std::int64_t allRows, double weight) {
        std::vector<std::pair<std::string, std::int64_t>> listed(all.begin(), all.end());
        std::ranges::stable_sort(listed, std::greater(), [](const auto& entry) { return entry.second; });
        std::vector<std::string> texts;
        std::vector<std::int64_t> fewCounts;
        std::vector<std::int64_t> allCounts;
        for (const auto& [text, count] : listed) {
            texts.push_back(text);
            fewCounts.push_back(few.contains(text) ? few.at(text) : 0);
            allCounts.push_back(count);
        }
        takeBins(index, spreadOf(std::move(fewCounts), fewRows), spreadOf(std::move(allCounts), allRows), weight);
        m_columns[index].texts = std::move(texts);
    }

    void takeBins(std::size_t index, const Spread& few, const Spread& all, double weight) {
        SpecialColumn& column = m_columns[index];
        const Spread many = without(all, few);
        if (std::min(few.nulls, many.nulls) < 0 ||
            std::ranges::any_of(many.counts, [](std::int64_t count) { return count < 0; })) {
            fail("the values of {} have changed while they were being read", column.subject.name);
        }
        std::vector<Mix> bins(few.counts.size());
        std::ranges::transform(few.counts, many.counts, bins.begin(),
                               [](std::int64_t one, std::int64_t other) { return Mix{one, other}; });
        column.score = separationAlong({few.nulls, many.nulls}, bins, weight);
        column.selected = m_samples.areFewSelected() ? few : many;
        column.rest = m_samples.areFewSelected() ? many : few;
        column.texts.clear();
        if (column.binning == Binning::Numbers) {
            keepOccupiedRange(column, all.counts, TallyBins(m_cores[index]));
        }
    }

    static void keepOccupiedRange(SpecialColumn& column, std::span<const std::int64_t> counts, const TallyBins& bins) {
        const auto isOccupied = [](std::int64_t count) { return count > 0; };
        const std::ptrdiff_t end = counts.rend() - std::find_if(counts.rbegin(), counts.rend(), isOccupied);
        const std::ptrdiff_t first = std::min(std::ranges::find_if(counts, isOccupied) - counts.begin(), end);
        for (Spread* spread : {&column.selected, &column.rest}) {
            spread->counts = std::vector(spread->counts.begin() + first, spread->counts.begin() + end);
        }
        column.edges.clear();
        for (std::ptrdiff_t bin = first; bin <= end; ++bin) {
            column.edges.push_back(bin == 0 ? -HUGE_VAL : bin == std::ssize(counts) ? HUGE_VAL : bins.edge(bin));
        }
    }

    const Means& m_means;
    Expression m_membership;
    TwoSamples m_samples;
    std::vector<Interval> m_cores;
    std::int64_t m_fewRows;
    std::vector<SpecialColumn> m_columns;
};

} // namespace

std::int64_t Spread::values() const {
    return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

double Spread::nullShare() const {
    return nulls > 0 ? static_cast<double>(nulls) / static_cast<double>(nulls + values()) : 0;
}

Special findSpecial(const Means& means, const Expression& condition, std::span<const Expression> chosen,
                    const Progress& progress, const std::function<void(const Special&)>& onEstimate) {
    Comparer comparer(means, condition, subjectsOf(means.table, chosen), progress.part(0, 0.1));
    comparer.countSamples();
    Special estimate = comparer.ranking(false);
    if (estimate.selectedRows == 0 || estimate.restRows == 0) {
        estimate.isExact = true;
        return estimate;
    }
    const auto tell = [&] {
        if (onEstimate) {
            onEstimate(estimate);
        }
    };
    tell();
    estimate.pairs = findSpecialPairs(means, condition, estimate.columns, progress.part(0.1, 0.15));
    tell();
    comparer.countAllRows(progress.part(0.15, 1));
    Special special = comparer.ranking(true);
    special.pairs = std::move(estimate.pairs);
    return special;
}

} // namespace milliard::ranking
