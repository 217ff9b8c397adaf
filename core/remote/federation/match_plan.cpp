#include "core/remote/federation/match_plan.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"
#include "core/query/meaning/shapes.h"
#include "core/query/syntax/printer.h"
#include "core/query/syntax/tokens.h"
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

void forEachPart(const Term& term, const std::function<void(const Term&)>& visit) {
    visit(term);
    for (const Term& argument : term.arguments) {
        forEachPart(argument, visit);
    }
}

/// The first numeric column whose UCD starts so.
const ColumnInfo* columnWithUcd(const TableInfo& table, std::string_view start) {
    const auto found = std::ranges::find_if(table.columns, [&](const ColumnInfo& column) {
        return column.isNumeric() && (lowered(column.ucd) + ";").starts_with(start);
    });
    return found == table.columns.end() ? nullptr : &*found;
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
            m_columns.push_back(withDefinitions(member.sample.scope()));
        }
    }

    MatchPlan plan() {
        for (std::size_t place = 0; place < m_plan.members.size(); ++place) {
            readPosition(place);
            readError(place);
        }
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

    const ColumnInfo* columnOf(std::size_t member, const adql::Path& path) const {
        const std::vector<ColumnInfo>& columns = m_columns[member].columns;
        if (path.size() > 1 && !path.end()[-2].fits(m_plan.members[member].alias.text)) {
            return nullptr;
        }
        auto found = std::ranges::find(columns, path.back().text, &ColumnInfo::name);
        if (found == columns.end()) {
            found = std::ranges::find_if(columns, [&](const ColumnInfo& each) { return path.back().fits(each.name); });
        }
        return found == columns.end() ? nullptr : &*found;
    }

    /// Nothing if there is none or there are several, which the query that is left will complain of.
    std::optional<Owned> ownerOf(const adql::Path& path) const {
        std::vector<Owned> owners;
        // A drop-out's column is meant only where no other fits.
        for (std::size_t member = 0; member < m_columns.size() && (member != m_plan.keptMembers || owners.empty());
             ++member) {
            if (const ColumnInfo* column = columnOf(member, path)) {
                owners.push_back({member, column});
            }
        }
        const bool mayBeMisfit = path.size() == 1 && path[0].fits("xmatch");
        return owners.size() == 1 && !mayBeMisfit ? std::optional(owners[0]) : std::nullopt;
    }

    /// Whether a site gives the same for it each time that it is asked.
    static bool canBeSent(const Term& term) {
        bool canBe = true;
        forEachPart(term, [&](const Term& part) {
            canBe = canBe && !part.subquery && part.kind != Term::Kind::Aggregate && part.name != "RAND" &&
                    part.name != "XMATCH";
        });
        return canBe;
    }

    std::string textFor(std::size_t member, const Term& term) const {
        return adql::textOf(term, [&](const Term& named) {
            const ColumnInfo* column = columnOf(member, named.path);
            if (column == nullptr) {
                const std::vector<std::string> names = m_plan.members[member].sample.scope().names();
                throw ExpressionError(fmt::format("{} has no column {}{}", m_plan.members[member].label,
                                                  textOf(named.path),
                                                  adql::suggestion(named.path.back().text, names, adql::delimited)),
                                      named.position);
            }
            return m_plan.members[member].columnText(column->name);
        });
    }

    /// In `unit` arcsec, which is also what a value without a unit of angle counts in.
    Measure measureOf(std::size_t member, const ColumnInfo& column, double unit) const {
        const Measure measure{m_plan.members[member].columnText(column.name),
                              arcsecInAngle(column.unit).value_or(unit) / unit};
        if (!column.isNumeric()) {
            throw ExpressionError(fmt::format("{} holds no numbers, so it cannot be an angle", column.name),
                                  m_outline.tables[member].mention->position);
        }
        return measure;
    }

    Measure measureOf(std::size_t member, const Term& term, double unit) const {
        if (!canBeSent(term) || term.sort == adql::Sort::Text || term.sort == adql::Sort::Geometry) {
            throw ExpressionError("a position or an error is a number that follows from its table's columns",
                                  term.position);
        }
        const std::string text = textFor(member, term);
        return term.kind == Term::Kind::Column ? measureOf(member, *columnOf(member, term.path), unit)
                                               : Measure{"(" + text + ")"};
    }

    void readPosition(std::size_t place) {
        Member& member = m_plan.members[place];
        const Term& mention = *m_outline.tables[place].mention;
        const ColumnInfo* longitude = findColumn(m_columns[place], Role::RightAscension);
        const ColumnInfo* latitude = findColumn(m_columns[place], Role::Declination);
        if (mention.arguments.size() >= 2) {
            member.longitude = measureOf(place, mention.arguments[0], 3600);
            member.latitude = measureOf(place, mention.arguments[1], 3600);
            member.hasUsualPosition = longitude != nullptr && latitude != nullptr &&
                                      member.longitude.text == member.columnText(longitude->name) &&
                                      member.latitude.text == member.columnText(latitude->name);
        } else if (longitude != nullptr && latitude != nullptr) {
            member.longitude = measureOf(place, *longitude, 3600);
            member.latitude = measureOf(place, *latitude, 3600);
        } else {
            throw ExpressionError(fmt::format("{} has no columns that look like right ascension and declination; name "
                                              "them, as in {}(ra, dec)",
                                              member.label, member.alias.text),
                                  mention.position);
        }
        // A site may send as a float what it keeps as a double, and may measure angles by their cosines.
        const bool isPrecise =
            member.hasUsualPosition && longitude->type == DataType::Float64 && latitude->type == DataType::Float64;
        member.slack = isPrecise ? 1e-5 : 1e-4;
    }

    void readError(std::size_t place) {
        Member& member = m_plan.members[place];
        const Term& mention = *m_outline.tables[place].mention;
        if (mention.arguments.size() % 2 == 1) {
            const Term& given = mention.arguments.back();
            member.error =
                given.kind == Term::Kind::Literal ? Measure{"", toDouble(given.value)} : measureOf(place, given, 1);
            if (!(member.error.scale > 0)) {
                throw ExpressionError("an error is a number of arcsec above 0", given.position);
            }
            return;
        }
        const TableInfo& columns = m_columns[place];
        const ColumnInfo* eastward = columnWithUcd(columns, "stat.error;pos.eq.ra;");
        const ColumnInfo* northward = columnWithUcd(columns, "stat.error;pos.eq.dec;");
        const ColumnInfo* radial = columnWithUcd(columns, "stat.error;pos.eq;");
        radial = radial != nullptr ? radial : columnWithUcd(columns, "stat.error;pos;");
        if (radial != nullptr) {
            member.error = measureOf(place, *radial, 1);
        } else if (eastward != nullptr && northward != nullptr && eastward->unit == northward->unit) {
            member.error = measureOf(place, *eastward, 1);
            member.error.text = fmt::format("SQRT((POWER({}, 2) + POWER({}, 2)) / 2)", member.error.text,
                                            member.columnText(northward->name));
        } else {
            m_plan.warnings.push_back(
                fmt::format("no column of {0} is marked as the error of its positions, so that is "
                            "taken to be 1 arcsec; give another as {1}(column) or {1}(0.3)",
                            member.label, member.alias.text));
        }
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
                const std::string text = textFor(*member, condition);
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
    /// Of each member, with its virtual ones.
    std::vector<TableInfo> m_columns;
};

} // namespace

std::string Measure::scaled() const {
    return text.empty() ? adql::realText(scale)
           : scale == 1 ? text
                        : fmt::format("({} * {})", text, adql::realText(scale));
}

std::string Member::columnText(const std::string& name) const {
    // Quotes would make case count, and what a site calls a column in its reply may differ in that.
    const auto namesakes = std::ranges::count_if(
        sample.info().columns, [&](const ColumnInfo& column) { return equalIgnoringCase(column.name, name); });
    return "t." + (namesakes > 1 ? adql::quotedText(name, '"') : adql::delimited(name));
}

MatchPlan planMatch(const adql::Statement& statement, const std::function<Member(const adql::FromItem&)>& visit) {
    return MatchPlanner(statement, visit).plan();
}

} // namespace milliard::remote
