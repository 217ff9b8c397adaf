#include "app/cli/aggregate/stream.h"

#include "app/cli/aggregate/report.h"
#include "app/cli/aggregate/task.h"
#include "core/base/error.h"
#include "core/document/typed.h"
#include "core/expr/compile.h"
#include "core/expr/row_list.h"
#include "core/formats/csv/byte_feed.h"
#include "core/formats/source.h"
#include "core/select/row_filter.h"

#include <bit>

namespace milliard::cli {
namespace {

using namespace std::chrono_literals;
using Supply = csv::RowStream::Supply;
using Clock = std::chrono::steady_clock;

constexpr auto patience = 100ms;
/// A stream that trickles never pauses, and would take long to fill a sample.
constexpr auto longestStart = 1s;
/// Of the running totals of a followed file without windows.
constexpr auto updateInterval = 1s;

class StreamAggregation {
public:
    StreamAggregation(Context& context, const AggregateOptions& options, const Source& source)
        : m_options(options), m_where(context.options().where), m_progress(context.progress("")),
          m_feed(source.file == "-" ? csv::ByteFeed() : csv::ByteFeed(source.file)),
          m_rows(m_feed.name(), source.options), m_report(options, context.options().json) {}

    void run() {
        try {
            readToEnd();
        } catch (...) {
            m_report.warnOfTotals();
            throw;
        }
        m_report.warnOfTotals();
    }

private:
    void readToEnd() {
        for (Supply supply = Supply::Flowing; supply != Supply::Ended;) {
            const csv::ByteFeed::Arrival arrival = nextArrival();
            supply = arrival.supply;
            m_rows.append(arrival.bytes);
            if (!m_windows && !begin(arrival)) {
                continue;
            }
            while (const Table* rows = m_rows.next(supply)) {
                add(*rows);
            }
            noteLeftOut();
            showRunningTotals(supply);
        }
        m_windows->showSoFar();
    }

    /// However the reading ends, the rows that were read are in some result.
    csv::ByteFeed::Arrival nextArrival() {
        try {
            m_progress.throwIfCancelled();
            return m_feed.read(patience);
        } catch (...) {
            if (m_windows && m_rows.info().rows != m_rowsShown) {
                m_windows->showSoFar();
                warn(m_task.window ? "the last window was cut short" : "these results are of the rows so far");
            }
            throw;
        }
    }

    bool begin(const csv::ByteFeed::Arrival& arrival) {
        if (!m_firstArrival && !arrival.bytes.empty()) {
            m_firstArrival = Clock::now();
        }
        const bool isSlow = arrival.supply == Supply::Flowing && Clock::now() > *m_firstArrival + longestStart;
        if (!m_rows.begin(isSlow ? Supply::Paused : arrival.supply)) {
            return false;
        }
        std::ranges::for_each(m_rows.warnings(), warn);
        suitTypesToTask();

        m_task = AggregateTask::read(Scope(m_rows.info()), m_options, m_where);
        std::vector<std::size_t> used;
        for (std::size_t place = 0; place < m_rows.info().columns.size(); ++place) {
            if (m_task.uses(m_rows.info().columns[place])) {
                used.push_back(place);
            }
        }
        m_rows.readOnly(used);
        m_windows.emplace(m_task.request, m_task.window, m_rows.info(), m_options.stallMilliseconds / 1000,
                          [this](const Value& window, const Aggregates& results) {
                              noteLeftOut();
                              m_report.show(window, results);
                          });
        useTypesOf(m_rows.info());
        return true;
    }

    static bool suits(const TableInfo& table, const AggregateOptions& options, const std::string& where) {
        try {
            AggregateTask::read(Scope(table), options, where);
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    /// Of the columns that have had no value, it takes as text those that must be.
    void expectText(std::span<const std::size_t> blanks, const AggregateOptions& options, const std::string& where) {
        constexpr std::size_t mostTried = 8;
        for (std::size_t chosen = 0; chosen < std::size_t{1} << std::min(blanks.size(), mostTried); ++chosen) {
            TableInfo trial = m_rows.info();
            std::vector<std::size_t> texts;
            for (std::size_t rest = chosen; rest != 0; rest &= rest - 1) {
                trial.columns[texts.emplace_back(blanks[std::countr_zero(rest)])].type = DataType::String;
            }
            if (suits(trial, options, where)) {
                std::ranges::for_each(texts, std::bind_front(&csv::RowStream::expectText, &m_rows));
                return;
            }
        }
    }

    /// The first rows may mislead: a malformed one makes text of its column, and an empty column passes for numbers.
    void suitTypesToTask() {
        const auto tryAlone = [this](const std::string& text, const AggregateOptions& options,
                                     const std::string& where) {
            if (suits(m_rows.info(), options, where)) {
                return;
            }
            const Scope scope(m_rows.info());
            const Expression formula = within(text, [&] { return scope.respell(Expression::parse(text)); });
            std::vector<std::size_t> blanks;
            for (std::size_t place = 0; place < scope.table().columns.size(); ++place) {
                if (const ColumnInfo& column = scope.table().columns[place]; formula.mentions(column.name)) {
                    column.isBlank ? blanks.push_back(place) : m_rows.expectNumbers(place);
                }
            }
            expectText(blanks, options, where);
        };
        for (const std::string& grouping : m_options.groupings) {
            for (const std::string& key : keyTexts(Scope(m_rows.info()), grouping)) {
                tryAlone(key, {.groupings = {key}}, "");
            }
        }
        for (const std::string& statistic : m_options.statistics) {
            tryAlone(statistic, {.statistics = {statistic}}, "");
        }
        tryAlone(m_options.window, {.window = m_options.window}, "");
        tryAlone(m_where, {}, m_where);
    }

    void add(const Table& rows) {
        if (!std::ranges::equal(m_types, rows.info.columns, {}, {}, &ColumnInfo::type)) {
            m_task = AggregateTask::read(Scope(rows.info), m_options, m_where);
            m_windows->retype(rows.info);
            useTypesOf(rows.info);
        }
        if (!m_frame) {
            m_frame.emplace(rows);
        }
        m_frame->moveTo({0, static_cast<std::size_t>(rows.info.rows)});
        if (Frame& chosen = m_filter.apply(*m_frame); chosen.size() > 0) {
            std::vector<Chunk> values(m_inputs.size());
            std::ranges::transform(m_inputs, values.begin(),
                                   [&](const StepPtr& input) { return chosen.evaluate(*input); });
            m_windows->add(values);
        }
    }

    void useTypesOf(const TableInfo& table) {
        if ((m_task.where && listsRows(*m_task.where)) || std::ranges::any_of(m_windows->inputs(), listsRows)) {
            fail("in_rows cannot be used on a stream");
        }
        m_report.describe(Scope(table), m_task.window);
        m_filter.condition = m_task.where ? compileCondition(*m_task.where, table) : nullptr;
        m_inputs.clear();
        for (const Expression& input : m_windows->inputs()) {
            m_inputs.push_back(compile(input, table));
        }
        m_frame.reset();
        m_types.resize(table.columns.size());
        std::ranges::transform(table.columns, m_types.begin(), &ColumnInfo::type);
    }

    void noteLeftOut() { m_report.note({m_windows->leftOut(), m_rows.malformed().rows, m_rows.malformed().first}); }

    void showRunningTotals(Supply supply) {
        const bool hasCaughtUp = m_rowsShown == 0 && supply == Supply::Paused;
        const bool isDue = hasCaughtUp || (Clock::now() >= m_lastUpdate + updateInterval && supply != Supply::Ended);
        if (m_options.follows && !m_task.window && isDue && m_rows.info().rows != m_rowsShown) {
            m_windows->showSoFar();
            m_rowsShown = m_rows.info().rows;
            m_lastUpdate = Clock::now();
        }
    }

    const AggregateOptions& m_options;
    std::string m_where;
    Progress m_progress;
    csv::ByteFeed m_feed;
    csv::RowStream m_rows;
    AggregateReport m_report;
    AggregateTask m_task;
    std::optional<Windows> m_windows;

    // For the columns' present types.
    std::vector<DataType> m_types;
    RowFilter m_filter;
    std::vector<StepPtr> m_inputs;
    std::optional<Frame> m_frame;

    std::optional<Clock::time_point> m_firstArrival;
    Clock::time_point m_lastUpdate = Clock::now();
    std::int64_t m_rowsShown = 0;
};

} // namespace

void aggregateStream(Context& context, const AggregateOptions& options) {
    StreamAggregation(context, options, Source::parse(context.options().withReadOptions(context.options().source)))
        .run();
}

} // namespace milliard::cli
