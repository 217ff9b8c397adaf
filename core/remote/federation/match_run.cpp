#include "core/remote/federation/match_run.h"

#include "core/query/adql.h"
#include "core/remote/federation/member_queries.h"
#include "core/remote/federation/number_rows.h"

#include <algorithm>
#include <numeric>

namespace milliard::remote {
namespace {

class MatchRun {
public:
    MatchRun(Engine& engine, const Executor& executor, const MatchPlan& plan,
             const std::function<void(const Step&)>& onStep, const Progress& progress)
        : m_engine(engine), m_executor(executor), m_plan(plan), m_onStep(onStep), m_progress(progress),
          m_tuples(plan.keptMembers, plan.threshold) {
        for (const Member& member : plan.members) {
            m_queries.emplace_back(engine, member, plan.threshold);
        }
    }

    Engine::Opened run() {
        // What is wrong with the rest of the query should show before any site has worked for it.
        const adql::PreparedQuery withoutRows(m_plan.rest, emptyTables());
        countAll();
        matchAll();
        const adql::PreparedQuery rest =
            m_tuples.size() > 0 ? adql::PreparedQuery(m_plan.rest, fetchDetails()) : withoutRows;
        const Progress last = nextPart();
        const adql::PreparedQuery::Outcome outcome =
            rest.run(m_engine, adql::PreparedQuery::SkyIndexes::UseExisting, last.part(0, 0.7));
        Engine::Opened made{m_engine.derive({outcome.result}, last.part(0.7, 1)).table, outcome.warnings};
        for (std::size_t member = 0; member < m_queries.size(); ++member) {
            if (m_queries[member].rows() == 0) {
                made.warnings.push_back(
                    m_plan.members[member].label +
                    " has no row that meets its conditions and has a position and an error above 0");
            }
        }
        return made;
    }

private:
    Progress nextPart() {
        const auto parts = static_cast<double>(2 * m_plan.members.size() + m_plan.keptMembers + 1);
        ++m_partsBegun;
        return m_progress.part((m_partsBegun - 1) / parts, m_partsBegun / parts);
    }

    void endStep(std::size_t member, Step::Kind kind) {
        Step step = m_queries[member].takeStep();
        step.kind = kind;
        if (kind != Step::Kind::Count && kind != Step::Kind::Columns) {
            step.rows = static_cast<std::int64_t>(m_tuples.size());
        }
        m_onStep(step);
    }

    void countAll() {
        double meanError = INFINITY;
        for (std::size_t member = 0; member < m_queries.size(); ++member) {
            std::vector<Cap> regions = m_plan.regions;
            // A counterpart just across the edge is still one.
            for (Cap& cap : std::span(regions).first(member < m_plan.keptMembers ? 0 : regions.size())) {
                cap.radius += (1 + m_plan.threshold.reach({.error = meanError}, 0)) * degree;
            }
            m_queries[member].count(regions, nextPart());
            meanError = member < m_plan.keptMembers ? std::min(meanError, m_queries[member].largestError()) : meanError;
            endStep(member, Step::Kind::Count);
        }
    }

    void matchAll() {
        std::vector<std::size_t> order(m_queries.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [this](std::size_t member) {
            return std::pair(m_plan.members[member].isDropOut, m_queries[member].rows());
        });
        for (const std::size_t member : order) {
            const Progress part = nextPart();
            if (member == order[0]) {
                m_tuples.add(member, m_queries[member].allSpots(part), part);
                endStep(member, Step::Kind::Fetch);
            } else if (member < m_plan.keptMembers) {
                m_tuples.add(member, m_queries[member].spotsNear(m_tuples.means(), part), part);
                endStep(member, Step::Kind::Match);
            } else {
                m_tuples.dropThoseWith(m_queries[member].spotsNear(m_tuples.means(), part), part);
                endStep(member, Step::Kind::DropOut);
            }
        }
    }

    /// `rows` has a list for each member.
    TableState tuplesTable(std::vector<std::vector<std::int32_t>> rows, std::vector<double> misfits) const {
        NumberRows all;
        for (std::size_t member = 0; member < rows.size(); ++member) {
            all.add({joined::member(member)}, std::move(rows[member]));
        }
        all.add({.name = "xmatch",
                 .ucd = "stat.fit.goodness",
                 .description = "root of the sum of (distance from the mean position / error) squared"},
                std::move(misfits));
        return {.table = openRows(m_engine, m_executor, all, Progress(m_progress.stopToken())),
                .title = joined::tuples};
    }

    std::vector<TableState> emptyTables() const {
        std::vector<TableState> tables{tuplesTable(std::vector<std::vector<std::int32_t>>(m_plan.keptMembers), {})};
        for (std::size_t member = 0; member < m_plan.keptMembers; ++member) {
            const TableState& sample = m_plan.members[member].sample;
            const Scope scope = sample.scope();
            Extract none{sample.table,
                         {},
                         {{joined::row, Expression::literal(std::int64_t{0})},
                          {joined::longitude, Expression::literal(0.0)},
                          {joined::latitude, Expression::literal(0.0)}}};
            for (const ColumnInfo& column : m_plan.members[member].known.columns) {
                if (column.isReadable()) {
                    none.columns.push_back({column.name, scope.resolve(Expression::named(column.name))});
                }
            }
            tables.push_back({.table = m_engine.derive({Sorting{none, {}, 0}}, m_progress.part(0, 0)).table,
                              .title = joined::member(member)});
        }
        return tables;
    }

    std::vector<TableState> fetchDetails() {
        std::vector<TableState> tables;
        std::vector<MemberQueries::Details> details;
        for (std::size_t member = 0; member < m_plan.keptMembers; ++member) {
            details.push_back(m_queries[member].detailsOf(m_tuples.spotsOf(member), nextPart()));
            tables.push_back({.table = details.back().table, .title = joined::member(member)});
            endStep(member, Step::Kind::Columns);
        }

        // Rows that share a spot each make a tuple of their own.
        std::vector<std::vector<std::int32_t>> rows(details.size());
        std::vector<double> misfits;
        for (std::size_t tuple = 0; tuple < m_tuples.size(); ++tuple) {
            m_progress.throwIfCancelled();
            using RowOfSpot = std::pair<std::uint32_t, std::int32_t>;
            std::vector<std::span<const RowOfSpot>> twins;
            std::size_t combinations = 1;
            for (std::size_t member = 0; member < details.size(); ++member) {
                twins.emplace_back(std::ranges::equal_range(
                    details[member].rowsBySpot, m_tuples.placeOfSpot(tuple, member), {}, &RowOfSpot::first));
                combinations *= twins.back().size();
                checkTupleCount(misfits.size() + combinations);
            }
            misfits.insert(misfits.end(), combinations, m_tuples.misfit(tuple));
            for (std::size_t combination = 0; combination < combinations; ++combination) {
                std::size_t digits = combination;
                for (std::size_t member = 0; member < twins.size(); digits /= twins[member++].size()) {
                    rows[member].push_back(twins[member][digits % twins[member].size()].second);
                }
            }
        }
        tables.push_back(tuplesTable(std::move(rows), std::move(misfits)));
        return tables;
    }

    Engine& m_engine;
    const Executor& m_executor;
    const MatchPlan& m_plan;
    const std::function<void(const Step&)>& m_onStep;
    const Progress& m_progress;
    int m_partsBegun = 0;
    std::vector<MemberQueries> m_queries;
    Tuples m_tuples;
};

} // namespace

Engine::Opened runMatch(Engine& engine, const Executor& executor, const MatchPlan& plan,
                        const std::function<void(const Step&)>& onStep, const Progress& progress) {
    return MatchRun(engine, executor, plan, onStep, progress).run();
}

} // namespace milliard::remote
