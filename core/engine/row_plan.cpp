#include "core/engine/row_plan.h"

#include "core/engine/local_snapshot.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"

namespace milliard {
namespace {

/// They are listed on the thread that all views wait for.
constexpr std::int64_t mostLookedUp = 4'000'000;

Digest membersKey(const Table& table, const Step& condition) {
    return table.fingerprint.with("members").with(table.info.rows).with(condition.key);
}

} // namespace

RowPlan::RowPlan(Workshop& shop, const TableRef& table, const std::optional<Expression>& where,
                 const std::optional<Expression>& window)
    : m_shop(shop), m_table(tableOf(table)), m_where(where), m_expectedRows(m_table->info.rows) {
    if (where) {
        m_filter.condition = compileCondition(*where, m_table->info);
        m_filter.members = knownMembers(shop, *m_table, m_filter.condition);
    }
    if (m_filter.members && m_filter.members->isComplete()) {
        m_expectedRows = m_filter.members->count();
    }
    if (!shop.isLarge(*m_table) || (!where && !window)) {
        return;
    }
    const Expression wanted = where && window ? Expression::call("and", {*where, *window}) : where ? *where : *window;
    considerBlocks(wanted);
    if (where) {
        considerIndexes(*where, false);
    }
    if (window) {
        considerIndexes(wanted, true);
    }
    if (std::optional<IndexLookUp> lookUp = where ? IndexLookUp::plan(shop, table, *where) : std::nullopt;
        lookUp && lookUp->expectedRows <
                      std::min({m_table->info.rows / shop.tuning.gatherOneIn, m_expectedRows / 2, mostLookedUp})) {
        m_expectedRows = lookUp->expectedRows;
        m_lookUp = std::move(lookUp);
        m_search.reset();
        m_searchKey = membersKey(*m_table, *m_filter.condition).with("candidates");
        m_filter.areCandidatesWindowed = false;
    }
}

bool RowPlan::isShort() const {
    return m_expectedRows < m_table->info.rows / m_shop.tuning.gatherOneIn;
}

void RowPlan::considerBlocks(const Expression& wanted) {
    std::vector<std::shared_ptr<const BlockExtents>> subjects;
    const Judge judge(wanted, m_table->info, [&](const StepPtr& subject) -> std::optional<std::size_t> {
        const std::shared_ptr<const BlockExtents> extents = m_shop.surveys.extentsOf(*m_table, *subject);
        const std::size_t slot = std::ranges::find(subjects, extents) - subjects.begin();
        if (extents && slot == subjects.size()) {
            subjects.push_back(extents);
        }
        return extents ? std::optional(slot) : std::nullopt;
    });
    if (judge.isBlind()) {
        return;
    }
    std::vector<Extent> extents(subjects.size());
    m_filter.skips.resize(subjects[0]->blocks.size());
    for (std::size_t block = 0; block < m_filter.skips.size(); ++block) {
        std::ranges::transform(subjects, extents.begin(),
                               [block](const auto& subject) { return subject->blocks[block]; });
        m_filter.skips[block] = !judge(extents).mayBeTrue;
    }
    m_expectedRows = std::min(m_expectedRows, std::count(m_filter.skips.begin(), m_filter.skips.end(), false) *
                                                  m_shop.tuning.shape.blockRows());
}

void RowPlan::considerIndexes(const Expression& wanted, bool isWindowed) {
    for (const Indexer::IndexPtr& index : m_shop.indexer.all()) {
        // A search must save more than it costs, and one for a window alone is of no use to the other views.
        const std::int64_t mostRows = std::min(m_table->info.rows / m_shop.tuning.gatherOneIn, m_expectedRows / 2);
        if (!index->holdsRowsOf(*m_table, m_where) || mostRows == 0) {
            continue;
        }
        if (std::optional<RowSearch> search = RowSearch::plan(index, wanted, m_table->info, mostRows)) {
            m_expectedRows = search->expectedRows();
            m_search = std::move(search);
            m_searchKey = index->key().with("candidates").with(compileCondition(wanted, m_table->info)->key);
            m_filter.areCandidatesWindowed = isWindowed;
        }
    }
}

RowFilter RowPlan::filter(const Progress& progress) const {
    RowFilter filter = m_filter;
    const std::int64_t rows = m_table->info.rows;
    // Until the scan ends, they weigh the most that they can come to.
    filter.members =
        membersOf(m_shop, *m_table, filter.condition, m_search || m_lookUp ? 4 * m_expectedRows : rows / 8);
    if (m_search || m_lookUp) {
        filter.candidates = m_shop.cache.find<const RowSet>(m_searchKey);
        if (!filter.candidates) {
            filter.candidates = m_lookUp ? m_lookUp->rows(rows, m_shop.tuning.shape)
                                         : m_search->rows(rows, m_shop.tuning.shape, m_shop.executor, progress);
            m_shop.cache.insert(m_searchKey, filter.candidates, filter.candidates->bytes());
        }
    }
    return filter;
}

std::shared_ptr<RowSet> RowPlan::knownMembers(Workshop& shop, const Table& table, const StepPtr& condition) {
    return condition ? shop.cache.find<RowSet>(membersKey(table, *condition)) : nullptr;
}

std::shared_ptr<RowSet> RowPlan::membersOf(Workshop& shop, const Table& table, const StepPtr& condition,
                                           std::int64_t bytes) {
    std::shared_ptr<RowSet> members = knownMembers(shop, table, condition);
    if (condition && !members) {
        members = std::make_shared<RowSet>(table.info.rows, shop.tuning.shape);
        shop.cache.insert(membersKey(table, *condition), members, members->bytes() + bytes);
    }
    return members;
}

Reply RowPlan::reweighing(Workshop& shop, const Table& table, const RowFilter& filter, const Reply& reply) {
    if (!filter.members) {
        return reply;
    }
    return reply.amended([&cache = shop.cache, key = membersKey(table, *filter.condition),
                          members = filter.members](const Answer& answer) {
        if (answer.isFinal()) {
            cache.insert(key, members, members->bytes());
        }
    });
}

} // namespace milliard
