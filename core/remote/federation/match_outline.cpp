#include "core/remote/federation/match_outline.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/expression.h"

#include <algorithm>

namespace milliard::remote {

using adql::Term;

MatchOutline::MatchOutline(const adql::Statement& statement)
    : select(std::get_if<adql::Select>(&statement.query->body)) {
    if (select == nullptr || !statement.with.empty()) {
        throw ExpressionError("a query with XMATCH is one plain SELECT; query its result for the rest",
                              statement.query->position);
    }
    for (const adql::FromItem& item : select->from) {
        addItem(item);
    }
    if (select->where) {
        addConditions(*select->where);
    }
    const Term& match = takeMatch(select->where ? select->where->position : statement.query->position);
    for (const Term& mention : match.arguments) {
        addMention(mention);
    }
    for (const Table& table : tables) {
        if (table.mention == nullptr) {
            throw ExpressionError(fmt::format("XMATCH must name every table, and lacks {}", table.alias().text),
                                  table.item->position);
        }
    }
    std::ranges::stable_sort(tables, {}, &Table::isDropOut);
    if (tables.size() < 2 || tables[0].isDropOut()) {
        throw ExpressionError("XMATCH needs two tables or more, and one of them without a !", match.position);
    }
}

void MatchOutline::addItem(const adql::FromItem& item) {
    if (item.subquery || item.keep != Keep::Inner || item.isNatural || !item.sharedColumns.empty()) {
        throw ExpressionError("beside XMATCH, FROM has only tables, parted by commas or by JOIN … ON", item.position);
    }
    for (const adql::FromItem& side : item.sides) {
        addItem(side);
    }
    if (item.on) {
        addConditions(*item.on);
        return;
    }
    const Table table{&item};
    if (std::ranges::any_of(
            tables, [&](const Table& other) { return equalIgnoringCase(other.alias().text, table.alias().text); })) {
        throw ExpressionError(fmt::format("two tables are called {}; give one another name", table.alias().text),
                              item.position);
    }
    if (tables.size() == limits::matchedTables) {
        throw ExpressionError(fmt::format("XMATCH takes up to {} tables", limits::matchedTables), item.position);
    }
    tables.push_back(table);
}

void MatchOutline::addConditions(const Term& condition) {
    if (condition.name != "AND") {
        conditions.push_back(&condition);
        return;
    }
    for (const Term& part : condition.arguments) {
        addConditions(part);
    }
}

const Term& MatchOutline::takeMatch(std::size_t position) {
    const auto found = std::ranges::find_if(conditions, [](const Term* condition) {
        return (condition->name == "<" || condition->name == "<=") && condition->arguments[0].name == "XMATCH";
    });
    if (found == conditions.end()) {
        throw ExpressionError("write XMATCH(a, b) < threshold in WHERE or ON, joined to the rest by AND", position);
    }
    const Term& comparison = **found;
    conditions.erase(found);
    const Term& limit = comparison.arguments[1];
    threshold = {limit.kind == Term::Kind::Literal ? toDouble(limit.value) : 0, comparison.name == "<="};
    if (!(threshold.value > 0)) {
        throw ExpressionError("the threshold of XMATCH is a plain number above 0, such as 3.5", limit.position);
    }
    return comparison.arguments[0];
}

void MatchOutline::addMention(const Term& mention) {
    const adql::Name& name = mention.path.back();
    const auto table = std::ranges::find_if(tables, [&](const Table& each) { return name.fits(each.alias().text); });
    if (table == tables.end() || table->mention != nullptr) {
        throw ExpressionError(table == tables.end() ? fmt::format("FROM has no table {}", adql::textOf(mention.path))
                                                    : fmt::format("XMATCH names {} twice", name.text),
                              mention.position);
    }
    if (mention.arguments.size() > 3) {
        throw ExpressionError(
            fmt::format("a table of XMATCH reads {0}, {0}(error), {0}(ra, dec) or {0}(ra, dec, error)", name.text),
            mention.position);
    }
    table->mention = &mention;
}

} // namespace milliard::remote
