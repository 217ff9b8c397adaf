#include "core/insight/check/findings.h"

#include "core/base/text.h"
#include "core/base/text_table.h"
#include "core/insight/check/coordinates.h"
#include "core/insight/check/identifiers.h"
#include "core/insight/check/limits.h"
#include "core/insight/check/sentinels.h"

#include <algorithm>
#include <cmath>

namespace milliard::checking {
namespace {

/// Gathers the questions of many columns, and asks them in one pass.
class CheckPass {
public:
    using Taker = std::function<void(std::span<const ColumnSummary>)>;

    CheckPass(Engine& engine, const TableState& table) : m_engine(engine), m_table(table), m_scope(table.scope()) {}

    bool isEmpty() const { return m_takers.empty(); }

    void add(const std::vector<Expression>& questions, Taker take) {
        for (const Expression& question : questions) {
            m_request.expressions.push_back(m_scope.resolve(question));
        }
        if (!questions.empty()) {
            m_takers.emplace_back(questions.size(), std::move(take));
        }
    }

    void count(const Expression& condition, std::function<void(std::int64_t)> take) {
        add({Expression::call("if", {condition, Expression::literal(1.0), Expression()})},
            [take = std::move(take)](std::span<const ColumnSummary> answers) { take(answers[0].count); });
    }

    /// The takers may add questions for the next.
    void run(const Progress& progress) {
        const auto takers = std::exchange(m_takers, {});
        const std::shared_ptr<const Summary> summary =
            m_engine.await({m_table.table, m_table.where(), std::exchange(m_request, {})}, progress).as<Summary>();
        for (std::size_t first = 0; const auto& [size, take] : takers) {
            take(std::span(summary->columns).subspan(first, size));
            first += size;
        }
    }

private:
    Engine& m_engine;
    const TableState& m_table;
    Scope m_scope;
    SummaryRequest m_request;
    std::vector<std::pair<std::size_t, Taker>> m_takers;
};

/// All that is checked in one column by itself.
class ColumnCheck {
public:
    /// Of a virtual column, only the range is checked.
    struct Subject {
        ColumnInfo column;
        std::optional<CoordinateRange> coordinate;
        bool isStored = true;
    };

    ColumnCheck(Subject subject, const Chunk& sample, std::int64_t rows)
        : m_subject(std::move(subject)), m_glance(Glance::at(sample, column())), m_rows(rows) {}

    /// From here on it must stay where it is.
    void start(CheckPass& pass) {
        const Expression values = Expression::named(column().name);
        if (column().type != DataType::String) {
            pass.add({values}, [this, &pass](std::span<const ColumnSummary> answers) { goOn(answers[0], pass); });
        } else if (m_glance.distinct == 1) {
            pass.add({hasValue(column().name, m_glance.least)}, [this](std::span<const ColumnSummary> answers) {
                // One mark among blanks is a flag.
                m_values = answers[0].count;
                m_only = m_values == m_rows && toDouble(answers[0].min) == 1 ? m_glance.least : Value();
            });
        } else if (m_glance.distinct == 0) {
            pass.add({Expression::call("length", {values})},
                     [this](std::span<const ColumnSummary> answers) { m_values = answers[0].count; });
        }
    }

    void report(std::vector<Finding>& findings, std::vector<IdColumn>& ids) const {
        using enum Finding::Kind;
        const std::string& name = column().name;
        const Expression isNull = Expression::call("is null", {Expression::named(name)});
        std::vector<Value> sentinels;
        std::int64_t sentinelsOutside = 0;
        for (const SentinelSearch::Suspect& found : m_search ? m_search->sentinels() : Suspects()) {
            findings.push_back({Sentinel, name, found.rows, toText(found.value) + " seems to stand for a missing value",
                                hasValue(name, found.value), sentinels.emplace_back(found.value)});
            sentinelsOutside += isOffTheSky(found.value) ? found.rows : 0;
        }
        if (m_outside > sentinelsOutside &&
            !(m_subject.coordinate->isGuess && 10 * (m_outside - sentinelsOutside) > m_values)) {
            findings.push_back(
                {Coordinate, name, m_outside, m_subject.coordinate->fault, m_subject.coordinate->isOutside(name)});
        }
        if (!m_subject.isStored) {
            return;
        }
        if (m_values == 0) {
            findings.push_back({Empty, name, m_rows, "every value is null", isNull});
        } else if (m_only != Value() && m_values > 1 && sentinels.empty()) {
            findings.push_back(
                {Constant, name, m_values,
                 fmt::format("every value{} is {}", m_values < m_rows ? " but the nulls" : "", onlyText()),
                 Expression::call("not", {isNull}), m_only});
        } else if (m_only == Value() && holdsIds(column(), m_glance)) {
            if (isFloat(column().type) && !std::isnan(m_glance.median)) {
                findings.push_back(floatIds(sentinels));
            }
            if (mayBeKey(column())) {
                ids.push_back({name, m_glance, sentinels, isMainId(column())});
            }
        }
    }

private:
    using Suspects = std::vector<SentinelSearch::Suspect>;

    const ColumnInfo& column() const { return m_subject.column; }

    bool isOffTheSky(const Value& value) const {
        return m_subject.coordinate && (toDouble(value) < m_subject.coordinate->range.low ||
                                        toDouble(value) > m_subject.coordinate->range.high);
    }

    void goOn(const ColumnSummary& whole, CheckPass& pass) {
        m_values = whole.count;
        m_only = whole.count > 0 && whole.min == whole.max ? whole.min : Value();
        if (isOffTheSky(whole.min) || isOffTheSky(whole.max)) {
            pass.count(m_subject.coordinate->isOutside(column().name), [this](std::int64_t rows) { m_outside = rows; });
        }
        if (m_subject.isStored && (isFloat(column().type) || isInteger(column().type))) {
            m_search.emplace(column(), m_glance, whole);
            peel(pass);
        }
    }

    void peel(CheckPass& pass) {
        const std::vector<Expression> questions = m_search->questions();
        pass.add(questions, [this, &pass](std::span<const ColumnSummary> answers) {
            m_search->take(answers);
            peel(pass);
        });
        if (questions.empty() && isFloat(column().type) && holdsIds(column(), m_glance)) {
            std::vector<Value> sentinels;
            std::ranges::transform(m_search->sentinels(), std::back_inserter(sentinels),
                                   &SentinelSearch::Suspect::value);
            pass.count(mayBeRounded(sentinels), [this](std::int64_t rows) { m_rounded = rows; });
        }
    }

    int exactBits() const { return column().type == DataType::Float32 ? 24 : 53; }

    /// The power of two itself is also what the next integer becomes.
    Expression mayBeRounded(std::span<const Value> sentinels) const {
        return Expression::call(">=", {Expression::call("abs", {withoutValues(column().name, sentinels)}),
                                       Expression::literal(std::int64_t{1} << exactBits())});
    }

    Finding floatIds(std::span<const Value> sentinels) const {
        const std::string stored = fmt::format("ids are stored as {}", column().typeName());
        if (m_rounded > 0) {
            return {Finding::Kind::FloatIds, column().name, m_rounded,
                    fmt::format("{}, and from 2^{} on can have lost digits", stored, exactBits()),
                    mayBeRounded(sentinels)};
        }
        return {Finding::Kind::FloatIds, column().name, m_values,
                stored + ", but none is large enough to have lost digits",
                Expression::call("not", {Expression::call("is null", {Expression::named(column().name)})})};
    }

    std::string onlyText() const {
        switch (column().type) {
        case DataType::Bool:
            return toText(toDouble(m_only) != 0);
        case DataType::Time:
            return timeText(std::get<std::int64_t>(m_only), column().timeUnit);
        case DataType::String:
            return "'" + shortened(toText(m_only)) + "'";
        default:
            return toText(m_only);
        }
    }

    Subject m_subject;
    Glance m_glance;
    std::int64_t m_rows;
    /// For text that varies, it is only known not to be 0.
    std::int64_t m_values = m_glance.values;
    /// Null if the values differ.
    Value m_only;
    std::optional<SentinelSearch> m_search;
    std::int64_t m_outside = 0;
    std::int64_t m_rounded = 0;
};

std::vector<ColumnCheck::Subject> subjectsOfCheck(const TableState& table) {
    std::vector<ColumnCheck::Subject> subjects;
    for (const ColumnInfo& column : table.info().columns) {
        if (column.isReadable() && !column.isArray()) {
            subjects.push_back({column, CoordinateRange::of(column, table.info())});
        }
    }
    const Scope scope = table.scope();
    for (const Definition& defined : table.virtualColumns) {
        const ColumnInfo column = scope.describe(Expression::named(defined.name));
        if (const auto coordinate = CoordinateRange::of(column, table.info()); coordinate && !column.isArray()) {
            subjects.push_back({column, coordinate, false});
        }
    }
    return subjects;
}

std::vector<ColumnCheck> sampledChecks(Engine& engine, const TableState& table,
                                       std::span<const ColumnCheck::Subject> subjects, const Progress& progress) {
    const Scope scope = table.scope();
    SampleRequest request{.count = sampledRows};
    for (const ColumnCheck::Subject& subject : subjects) {
        request.expressions.push_back(scope.resolve(Expression::named(subject.column.name)));
    }
    const std::shared_ptr<const Page> sample = engine.await({table.table, table.where(), request}, progress).as<Page>();
    std::vector<ColumnCheck> checks;
    for (const ColumnCheck::Subject& subject : subjects) {
        progress.throwIfCancelled();
        checks.emplace_back(subject, sample->values.columns.at(checks.size()), sample->total);
    }
    return checks;
}

} // namespace

std::string Findings::tally() const {
    return each.empty() ? "no findings"
                        : fmt::format("{} finding{}", withCommas(std::ssize(each)), each.size() == 1 ? "" : "s");
}

std::string Findings::text() const {
    std::string lines = fmt::format("{} in {} row{}\n", tally(), withCommas(rows), rows == 1 ? "" : "s");
    TextTable list{{"", "column", "rows", "finding"}};
    for (const Finding& finding : each) {
        list.push_back({std::to_string(list.size()), finding.column, withCommas(finding.rows), finding.text});
    }
    lines += each.empty() ? "" : alignedText(list, "><><");
    for (const std::string& remark : remarks) {
        lines += remark + '\n';
    }
    return lines;
}

Findings checkTable(Engine& engine, const TableState& table, const Progress& progress) {
    if (!table.table->abilities().hasRowNumbers) {
        fail("{} lies in a cluster or an archive, where it cannot be checked; copy the rows that you need",
             table.title);
    }
    Findings findings{
        engine.await({table.table, table.where(), SummaryRequest()}, progress.part(0, 0)).as<Summary>()->rows};
    if (findings.rows == 0) {
        return findings;
    }
    const std::vector<ColumnCheck::Subject> subjects = subjectsOfCheck(table);
    const auto shareUpTo = [&](std::size_t place) {
        return 0.5 * static_cast<double>(place) / static_cast<double>(subjects.size());
    };
    std::vector<IdColumn> ids;
    for (std::size_t first = 0; first < subjects.size(); first += columnsInPass) {
        const std::size_t count = std::min(columnsInPass, subjects.size() - first);
        const Progress part = progress.part(shareUpTo(first), shareUpTo(first + count));
        std::vector<ColumnCheck> checks =
            sampledChecks(engine, table, std::span(subjects).subspan(first, count), part.part(0, 0.1));
        CheckPass pass(engine, table);
        for (ColumnCheck& check : checks) {
            check.start(pass);
        }
        // Each pass reads fewer columns than the last, and their number is not known.
        double left = 0.9;
        while (!pass.isEmpty()) {
            pass.run(part.part(1 - left, 1 - left / 4));
            left /= 4;
        }
        for (const ColumnCheck& check : checks) {
            check.report(findings.each, ids);
        }
    }
    findDuplicates(engine, table, std::move(ids), findings, progress.part(0.5, 1));
    std::ranges::stable_sort(findings.each, {}, &Finding::kind);
    return findings;
}

} // namespace milliard::checking
