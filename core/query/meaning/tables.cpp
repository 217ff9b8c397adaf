// The FROM clause.

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/sky_columns.h"
#include "core/expr/spelling.h"
#include "core/query/meaning/binder.h"
#include "core/query/syntax/tokens.h"

#include <algorithm>

namespace milliard::adql {

const TableState& findTable(const Path& path, std::span<const TableState> tables) {
    Name whole = path[0];
    for (const Name& part : std::span(path).subspan(1)) {
        whole = {whole.text + "." + part.text, whole.isQuoted && part.isQuoted};
    }
    // A missing upload must not be taken for the served table of its name.
    const bool isUpload =
        path.size() > 1 && equalIgnoringCase(path[0].text, "TAP_UPLOAD") &&
        std::ranges::any_of(tables, [](const TableState& table) { return table.title == "TAP_SCHEMA.tables"; });
    const std::array<std::function<bool(const TableState&)>, 4> tests{
        [&](const TableState& table) { return table.title == whole.text; },
        [&](const TableState& table) { return whole.fits(table.title); },
        [&](const TableState& table) { return !isUpload && path.back().fits(table.title); },
        [&](const TableState& table) { return whole.fits(table.title.substr(table.title.rfind('.') + 1)); }};
    for (const auto& test : tests) {
        if (const auto found = std::ranges::find_if(tables, test); found != tables.end()) {
            if (std::ranges::count_if(tables, test) > 1) {
                throw ExpressionError(fmt::format("several tables are named {}; rename one", textOf(path)),
                                      path[0].position);
            }
            return *found;
        }
    }
    std::vector<std::string> titles(tables.size());
    std::ranges::transform(tables, titles.begin(), &TableState::title);
    throw ExpressionError(
        fmt::format(
            "there is no table {}{}", textOf(path),
            titles.empty() ? "" : fmt::format(" (the nearest is {})", delimited(nearestSpelling(whole.text, titles)))),
        path[0].position);
}

Binder::Relation Binder::bindFrom(const Select& select, const Block* outer) {
    Relation all;
    std::vector<OperatorPtr> waiting;
    for (const FromItem& item : select.from) {
        Relation one = bindItem(item, outer);
        waiting.push_back(one.root);
        all.position = all.position ? all.position : one.position;
        std::ranges::move(one.fields, std::back_inserter(all.fields));
    }
    Block block{all, outer};
    const std::vector<Expression> conditions =
        conjuncts(select.where ? condition(*select.where, block) : Expression::literal(true));

    // Tables that a condition ties together are joined first, so that `FROM a, b, c` makes no needless product.
    const auto tiesIn = [&](const OperatorPtr& next) {
        const OperatorPtr both = Operator::make(Join{all.root, next, Expression::literal(true)});
        return std::ranges::any_of(conditions, [&](const Expression& part) {
            return both->provides(part) && !all.root->provides(part) && !next->provides(part);
        });
    };
    while (!waiting.empty()) {
        auto next = all.root ? std::ranges::find_if(waiting, tiesIn) : waiting.begin();
        next = next == waiting.end() ? waiting.begin() : next;
        all.root = all.root ? Operator::make(Join{all.root, *next, Expression::literal(true)}) : *next;
        waiting.erase(next);
    }

    attach(all.root, block.attachments);
    std::vector<Expression> own;
    for (const Expression& part : conditions) {
        (all.root->provides(part) ? own : all.correlations).push_back(part);
    }
    all.root = Operator::make(Restrict{all.root, connected("and", own)});
    return all;
}

Binder::Relation Binder::bindItem(const FromItem& item, const Block* outer) {
    if (!item.sides.empty()) {
        return bindJoin(item, outer);
    }
    Relation relation = item.subquery ? asTable(bindSubquery(*item.subquery, outer)) : bindTable(item);
    const Path name = item.alias ? Path{*item.alias} : item.path;
    for (Field& field : relation.fields) {
        field.table.resize(name.size());
        std::ranges::transform(name, field.table.begin(), &Name::text);
    }
    return relation;
}

Binder::Relation Binder::bindTable(const FromItem& item) {
    if (item.node) {
        throw ExpressionError("no other node can be reached from here", item.position);
    }
    if (++m_tablesRead > limits::queryTables) {
        throw ExpressionError(
            fmt::format("the query names more than {} tables when WITH is written out", limits::queryTables),
            item.position);
    }
    for (std::size_t index = 0; index < m_visibleCommonTables && item.path.size() == 1; ++index) {
        if (item.path[0].fits(m_statement.with[index].name.text)) {
            const std::size_t visible = std::exchange(m_visibleCommonTables, index);
            Relation common = asTable(bindSubquery(*m_statement.with[index].query, nullptr));
            m_visibleCommonTables = visible;
            return common;
        }
    }
    return scanOf(findTable(item.path, m_tables), item.alias.value_or(item.path.back()).text);
}

Binder::Relation Binder::scanOf(const TableState& table, const std::string& alias) {
    Scan scan{std::make_shared<TableState>(table)};
    Relation relation;
    const auto symbolFor = [&](const ColumnInfo& column, const Expression& expression) {
        const bool isTaken = m_placesByLoweredName.contains(lowered(column.name));
        scan.columns.push_back({newSymbol(isTaken ? alias + "." + column.name : column.name, column), expression});
        return Expression::named(scan.columns.back().name);
    };
    const auto add = [&](const ColumnInfo& column, const Expression& expression, bool isListed) {
        relation.fields.push_back({column.name,
                                   Operand::of(symbolFor(column, expression)),
                                   {},
                                   isListed ? Field::Reach::Everywhere : Field::Reach::ByName});
    };

    for (const ColumnInfo& column : table.info().columns) {
        add(column, Expression::named(column.name), column.isReadable());
    }
    const Scope scope = table.scope();
    const auto addDefined = [&](const std::string& name, bool isListed) {
        add(scope.describe(Expression::named(name)), scope.resolve(Expression::named(name)), isListed);
    };
    for (const Definition& column : table.virtualColumns) {
        addDefined(column.name, true);
    }
    for (const NamedSelection& selection : table.selections) {
        addDefined(selection.name, false);
    }

    try {
        const SkyColumns position = readSkySide({}, scope, {}).position;
        relation.position = {Operand::Form::Point,
                             {symbolFor({alias + ".longitude"}, position.longitude),
                              symbolFor({alias + ".latitude"}, position.latitude)},
                             "ICRS"};
    } catch (const Error&) {
        relation.position.reset();
    }
    relation.root = Operator::make(std::move(scan));
    return relation;
}

Binder::Relation Binder::bindJoin(const FromItem& join, const Block* outer) {
    Relation left = bindItem(join.sides[0], outer);
    Relation right = bindItem(join.sides[1], outer);
    Expression on = mergeSharedColumns(join, left, right);
    Relation both{{}, std::move(left.fields), left.position ? left.position : right.position};
    std::ranges::move(right.fields, std::back_inserter(both.fields));

    Block block{both, outer};
    on = join.on ? condition(*join.on, block) : on;
    if (block.attachments.empty()) {
        both.root = Operator::make(Join{left.root, right.root, on, join.keep});
        return join.keep == Keep::Outer ? asTable(both) : both;
    }
    if (join.keep != Keep::Inner) {
        refuse("a subquery or RAND in the ON of an outer join", join.position);
    }
    both.root = Operator::make(Join{left.root, right.root, Expression::literal(true)});
    attach(both.root, block.attachments);
    both.root = Operator::make(Restrict{both.root, on});
    return both;
}

/// Puts the merged columns before the left side's, and returns the condition that they be equal.
Expression Binder::mergeSharedColumns(const FromItem& join, Relation& left, Relation& right) {
    std::vector<Name> shared = join.sharedColumns;
    const auto isListed = [](const Field* field) {
        return field != nullptr && field->reach == Field::Reach::Everywhere;
    };
    for (const Field& field : left.fields) {
        if (const Name name{field.name, false, join.position};
            join.isNatural && isListed(&field) && isListed(findField({name}, right.fields))) {
            shared.push_back(name);
        }
    }

    Fields merged;
    std::vector<Expression> equalities;
    for (const Name& name : shared) {
        std::vector<Expression> sides;
        for (Fields* fields : {&left.fields, &right.fields}) {
            const Field* found = findField({name}, *fields);
            if (found == nullptr) {
                throw ExpressionError(
                    fmt::format("the {} table has no column {}", sides.empty() ? "left" : "right", name.text),
                    name.position);
            }
            (*fields)[found - fields->data()].reach = Field::Reach::WithItsTable;
            sides.push_back(found->value.stored());
            if (sides.size() == 1) {
                merged.push_back({found->name});
            }
        }
        describe(equalities.emplace_back(Expression::call("=", sides).at(name.position)));
        merged.back().value = Operand::of(join.keep == Keep::Outer ? Expression::call("coalesce", sides)
                                                                   : sides[join.keep == Keep::Right ? 1 : 0]);
    }
    left.fields.insert(left.fields.begin(), merged.begin(), merged.end());
    return connected("and", equalities);
}

Binder::Relation Binder::asTable(Relation relation) {
    // This refuses them, since a table in FROM has no outer row.
    if (!relation.correlations.empty()) {
        Operator::make(Restrict{relation.root, relation.correlations[0]});
    }
    Extend extend{relation.root};
    for (Field& field : relation.fields) {
        for (Expression& part : field.value.parts) {
            const bool isSymbol = part.kind() == Expression::Kind::Name && relation.root->provides(part);
            part = isSymbol || part == Expression() ? part : define(part, field.name, extend.columns);
        }
    }
    relation.root = Operator::make(std::move(extend));
    return relation;
}

} // namespace milliard::adql
