#include "core/remote/federation/match_plan.h"

#include "core/document/sky_columns.h"
#include "core/query/meaning/shapes.h"
#include "core/remote/federation/match_outline.h"

#include <algorithm>
#include <set>

namespace milliard::remote {
namespace {

using adql::Term;

Term columnTerm(const std::string& table, const std::string& column, std::size_t position) {
    return {
        .kind = Term::Kind::Column, .position = position, .path = {{table, true, position}, {column, true, position}}};
}

Term callTerm(std::string name, adql::Sort sort, std::size_t position, std::vector<Term> arguments) {
    return {Term::Kind::Call, sort, position, std::move(name), std::move(arguments)};
}

class MatchPlanner {
public:
    MatchPlanner(const adql::Statement& statement, const std::function<Member(const adql::FromItem&)>& visit)
        : m_whole(*statement.query), m_outline(statement), m_plan{.threshold = m_outline.threshold} {
        for (const MatchOutline::Table& table : m_outline.tables) {
            Member& member = m_plan.members.emplace_back(visit(*table.item));
            member.alias = table.alias();
            member.label = (table.item->node ? adql::textOf({*table.item->node}) + ":" : "") + textOf(table.item->path);
            member.isDropOut = table.isDropOut();
            m_plan.keptMembers += member.isDropOut ? 0 : 1;
            member.known = withDefinitions(member.sample.scope());
            std::ranges::copy(member.measureAs(*table.mention), std::back_inserter(m_plan.warnings));
        }
    }

    MatchPlan plan() {
        adql::Subquery rest = m_whole;
        auto& select = std::get<adql::Select>(rest.body);
        select.items = itemsWithoutStars();
        divideConditions(select);

        for (const adql::SelectItem& item : select.items) {
            needColumnsOf(item.term);
        }
        std::ranges::for_each(select.groupBy, [this](const Term& key) { needColumnsOf(key); });
        std::ranges::for_each(rest.order, [this](const adql::OrderTerm& key) { needColumnsOf(key.term); });
        needColumnsOf(select.where);
        needColumnsOf(select.having);
        m_plan.rest = {{}, std::make_shared<adql::Subquery>(std::move(rest))};
        return m_plan;
    }

private:
    struct Owned {
        std::size_t member = 0;
        const ColumnInfo* column = nullptr;
    };

    /// Nothing if there is none or there are several, which the query that is left will complain of.
    std::optional<Owned> ownerOf(const adql::Path& path) const {
        std::vector<Owned> owners;
        // A drop-out's column is meant only where no other fits.
        for (std::size_t member = 0; member < m_plan.members.size() && (member != m_plan.keptMembers || owners.empty());
             ++member) {
            if (const ColumnInfo* column = m_plan.members[member].columnAt(path)) {
                owners.push_back({member, column});
            }
        }
        const bool mayBeMisfit = path.size() == 1 && path[0].fits("xmatch");
        return owners.size() == 1 && !mayBeMisfit ? std::optional(owners[0]) : std::nullopt;
    }

    std::vector<adql::SelectItem> itemsWithoutStars() const {
        std::vector<adql::SelectItem> items;
        for (const adql::SelectItem& item : m_outline.select->items) {
            const std::size_t before = items.size();
            for (const Member& member : std::span(m_plan.members).first(item.term ? 0 : m_plan.keptMembers)) {
                if (item.table.empty() || item.table.back().fits(member.alias.text)) {
                    for (const Definition& column : member.sample.columns()) {
                        items.push_back({columnTerm(member.alias.text, column.name, m_whole.position)});
                    }
                }
            }
            if (!item.term && item.table.empty()) {
                items.push_back({columnTerm(joined::tuples, "xmatch", m_whole.position)});
            } else if (items.size() == before) {
                items.push_back(item);
            }
        }
        return items;
    }

    /// A REGION that stands by itself is about every table.
    Term withRegionsSpelledOut(Term condition) const {
        const std::size_t at = condition.position;
        if (condition.name == "AND" || condition.name == "OR" || condition.name == "NOT") {
            for (Term& part : condition.arguments) {
                part = withRegionsSpelledOut(std::move(part));
            }
        }
        if (condition.name != "REGION") {
            return condition;
        }
        Term all = callTerm("AND", adql::Sort::Condition, at, {});
        for (const Member& member : std::span(m_plan.members).first(m_plan.keptMembers)) {
            const Term point = callTerm("POINT", adql::Sort::Geometry, at,
                                        {{.sort = adql::Sort::Text, .position = at, .value = "ICRS"},
                                         columnTerm(member.alias.text, joined::longitude, at),
                                         columnTerm(member.alias.text, joined::latitude, at)});
            all.arguments.push_back(callTerm("=", adql::Sort::Condition, at,
                                             {{.position = at, .value = std::int64_t{1}},
                                              callTerm("CONTAINS", adql::Sort::Number, at, {point, condition})}));
        }
        return all;
    }

    /// The one member whose columns it uses.
    std::optional<std::size_t> soleMemberOf(const Term& condition) const {
        std::set<std::size_t> members;
        forEachPart(condition, [&](const Term& part) {
            if (part.kind == Term::Kind::Column) {
                members.insert(ownerOf(part.path).value_or(Owned{SIZE_MAX}).member);
            }
        });
        const bool isSole = members.size() == 1 && !members.contains(SIZE_MAX) && canBeSent(condition);
        return isSole ? std::optional(*members.begin()) : std::nullopt;
    }

    void divideConditions(adql::Select& select) {
        const std::size_t at = m_whole.position;
        Term left = callTerm("AND", adql::Sort::Condition, at, {});
        select.from = {{.path = {{joined::tuples, true}}}};
        for (std::size_t place = 0; place < m_plan.keptMembers; ++place) {
            const adql::Name& alias = m_plan.members[place].alias;
            select.from.push_back({.path = {{joined::member(place), true}}, .alias = alias});
            left.arguments.push_back(callTerm(
                "=", adql::Sort::Condition, at,
                {columnTerm(joined::tuples, joined::member(place), at), columnTerm(alias.text, joined::row, at)}));
        }
        for (const Term* written : m_outline.conditions) {
            if (written->name == "REGION" && written->arguments[0].kind == Term::Kind::Literal) {
                m_plan.regions.push_back(adql::capAround(
                    adql::readRegion(toText(written->arguments[0].value), written->position).shape, written->position));
            }
            const Term condition = withRegionsSpelledOut(*written);
            if (const std::optional<std::size_t> member = soleMemberOf(condition)) {
                const std::string text = m_plan.members[*member].termText(condition);
                m_plan.members[*member].conditions.push_back(condition.name == "OR" ? "(" + text + ")" : text);
            } else {
                left.arguments.push_back(condition);
            }
        }
        select.where = std::move(left);
    }

    void needColumnsOf(const std::optional<Term>& term) {
        if (!term) {
            return;
        }
        forEachPart(*term, [this](const Term& part) {
            if (part.subquery) {
                throw ExpressionError("a query with XMATCH has no subquery; query its result for that", part.position);
            }
            const std::optional<Owned> owned = part.kind == Term::Kind::Column ? ownerOf(part.path) : std::nullopt;
            if (!owned) {
                return;
            }
            Member& member = m_plan.members[owned->member];
            if (member.isDropOut) {
                throw ExpressionError(fmt::format("the tuples have no row of !{}, so its columns can stand only in "
                                                  "conditions on it alone",
                                                  member.alias.text),
                                      part.position);
            }
            if (std::ranges::count(member.columns, owned->column->name) == 0) {
                member.columns.push_back(owned->column->name);
            }
        });
    }

    const adql::Subquery& m_whole;
    MatchOutline m_outline;
    MatchPlan m_plan;
};

} // namespace

MatchPlan planMatch(const adql::Statement& statement, const std::function<Member(const adql::FromItem&)>& visit) {
    return MatchPlanner(statement, visit).plan();
}

} // namespace milliard::remote
