#include "core/engine/index_look_up.h"

#include "core/engine/local_snapshot.h"
#include "core/engine/row_indexes.h"
#include "core/expr/compile.h"

#include <map>

namespace milliard {
namespace {

/// Each costs two searches.
constexpr std::size_t mostListedValues = 2000;

void findTerms(const Expression& condition, std::vector<Expression>& terms) {
    if (condition.isCallOf("and", 2) || condition.isCallOf("is true", 1)) {
        for (const Expression& part : condition.arguments()) {
            findTerms(part, terms);
        }
    } else if (condition.kind() == Expression::Kind::Call) {
        terms.push_back(condition);
    }
}

/// What the terms say of one expression. Ends are taken as included, since the rows are tested afterwards.
struct Bounds {
    Expression subject;
    std::vector<Expression> lows;
    std::vector<Expression> highs;
    std::vector<Expression> members;
};

class Planner {
public:
    Planner(Workshop& shop, const TableRef& table) : m_shop(shop), m_table(table) {}

    std::optional<IndexLookUp> plan(const Expression& condition) {
        std::vector<Expression> terms;
        findTerms(condition, terms);
        for (const Expression& term : terms) {
            note(term);
        }
        for (const auto& [digest, bounds] : m_bounds) {
            bounds.subject.isCallOf("separation", 4) ? considerCone(bounds) : considerSorted(bounds);
        }
        return m_best;
    }

private:
    std::optional<Value> constantOf(const Expression& expression) const {
        return expression.kind() == Expression::Kind::List ? std::nullopt
                                                           : compile(expression, m_table->info())->constant;
    }

    void note(const Expression& term) {
        const std::string& name = term.name();
        const bool isComparison = name == "=" || name == "<" || name == "<=" || name == ">" || name == ">=";
        if (!isComparison && name != "from" && (name != "in" || term.arguments().size() > mostListedValues)) {
            return;
        }
        std::vector<Expression> values = term.arguments();
        const bool isSwapped = isComparison && constantOf(values[0]).has_value();
        const Expression subject = values[isSwapped ? 1 : 0];
        values.erase(values.begin() + (isSwapped ? 1 : 0));
        if (constantOf(subject) || !std::ranges::all_of(values, [this](const Expression& value) {
                return constantOf(value).value_or(Value()) != Value();
            })) {
            return;
        }
        Bounds& bounds = m_bounds.try_emplace(subject.digest(), Bounds{subject}).first->second;
        if (name == "in") {
            bounds.members = values;
            return;
        }
        if (name[0] != (isSwapped ? '>' : '<')) {
            bounds.lows.push_back(values.front());
        }
        if (name[0] != (isSwapped ? '<' : '>')) {
            bounds.highs.push_back(values.back());
        }
    }

    void offer(IndexLookUp lookUp) {
        if (!m_best || lookUp.expectedRows < m_best->expectedRows) {
            m_best = std::move(lookUp);
        }
    }

    void considerSorted(const Bounds& bounds) {
        const std::shared_ptr<const SortedIndex> index = findSortedIndex(m_shop, m_table, bounds.subject);
        if (!index) {
            return;
        }
        const auto firstWhere = [&](const std::string& comparison, const Expression& value) {
            return index->firstWhere(
                *compileCondition(Expression::call(comparison, {bounds.subject, value}), m_table->info()));
        };
        std::int64_t first = 0;
        std::int64_t end = index->firstNull();
        for (const Expression& low : bounds.lows) {
            first = std::max(first, firstWhere(">=", low));
        }
        for (const Expression& high : bounds.highs) {
            end = std::min(end, firstWhere(">", high));
        }
        std::map<std::int64_t, std::int64_t> ranges;
        for (const Expression& member : bounds.members) {
            std::int64_t& rangeEnd = ranges[firstWhere(">=", member)];
            rangeEnd = std::max(rangeEnd, firstWhere(">", member));
        }
        if (bounds.members.empty()) {
            ranges[first] = std::max(first, end);
        }
        std::int64_t count = 0;
        for (const auto& [from, to] : ranges) {
            count += to - from;
        }
        offer({count, [index, ranges] {
                   std::vector<std::uint64_t> rows;
                   for (const auto& [from, to] : ranges) {
                       for (std::int64_t place = from; place < to; ++place) {
                           rows.push_back(static_cast<std::uint64_t>(index->rowAt(place)));
                       }
                   }
                   return rows;
               }});
    }

    void considerCone(const Bounds& bounds) {
        const std::vector<Expression>& angles = bounds.subject.arguments();
        const std::size_t centreAt = constantOf(angles[0]) ? 0 : 2;
        const auto numberOf = [this](const Expression& expression) {
            return toDouble(constantOf(expression).value_or(Value()));
        };
        const SkyPosition centre{numberOf(angles[centreAt]), numberOf(angles[centreAt + 1])};
        const std::optional<SkyIndex> index =
            isOnSky(centre) && !bounds.highs.empty()
                ? findSkyIndex(*tableOf(m_table), {angles[2 - centreAt], angles[3 - centreAt]})
                : std::nullopt;
        if (!index) {
            return;
        }
        std::vector<std::span<const Entry>> parts;
        std::size_t count = 0;
        for (const healpix::CellRange& cells :
             healpix::coverCone(unitVector(centre), numberOf(bounds.highs[0]) * degree, 3)) {
            count += parts.emplace_back(index->rowsIn(cells)).size();
        }
        // The parts point into the index, which goes with them.
        offer({static_cast<std::int64_t>(count), [index, parts] {
                   std::vector<std::uint64_t> rows;
                   for (const std::span<const Entry>& part : parts) {
                       std::ranges::transform(part, std::back_inserter(rows), &Entry::minor);
                   }
                   return rows;
               }});
    }

    Workshop& m_shop;
    const TableRef& m_table;
    std::map<Digest, Bounds> m_bounds;
    std::optional<IndexLookUp> m_best;
};

} // namespace

std::optional<IndexLookUp> IndexLookUp::plan(Workshop& shop, const TableRef& table, const Expression& condition) {
    return Planner(shop, table).plan(condition);
}

std::shared_ptr<RowSet> IndexLookUp::rows(std::int64_t tableRows, ScanShape shape) const {
    const auto blockRows = static_cast<std::uint64_t>(shape.blockRows());
    std::vector<RowSet::Block> blocks(static_cast<std::size_t>(shape.blocksIn(tableRows)));
    for (const std::uint64_t row : list()) {
        blocks[row / blockRows].offsets.push_back(static_cast<std::uint32_t>(row % blockRows));
    }
    auto set = std::make_shared<RowSet>(tableRows, shape);
    for (std::int64_t first = 0; RowSet::Block & block : blocks) {
        std::ranges::sort(block.offsets);
        set->store(std::exchange(first, first + shape.blockRows()), std::move(block));
    }
    return set;
}

} // namespace milliard
