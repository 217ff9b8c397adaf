#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/query/meaning/binder.h"

#include <algorithm>
#include <utility>

namespace milliard::adql {
namespace {

std::string usualName(const Term& term) {
    const bool isNamed = term.kind == Term::Kind::Aggregate || (term.kind == Term::Kind::Call && term.name != "-");
    return term.kind == Term::Kind::Cast     ? usualName(term.arguments[0])
           : term.kind == Term::Kind::Column ? term.path.back().text
           : isNamed                         ? lowered(term.name)
                                             : "expr";
}

} // namespace

/// One SELECT, clause by clause in the order in which they act.
class Binder::SelectBinder {
public:
    SelectBinder(Binder& binder, const Select& select, const Block* outer)
        : m_binder(binder), m_select(select), m_input(binder.bindFrom(select, outer)), m_root(m_input.root),
          m_ofRows{m_input, outer}, m_ofGroups{m_input, outer, nullptr, {}, &m_aggregates, &m_ofRows} {}

    Relation bind(const Subquery& whole) {
        for (const SelectItem& item : m_select.items) {
            item.term ? addTerm(*item.term, item.alias) : addStar(item.table);
            if (m_outputs.size() > limits::columns) {
                throw ExpressionError(fmt::format("the result would have more than {} columns", limits::columns),
                                      whole.position);
            }
        }
        m_ofRows.outputs = m_ofGroups.outputs = &m_outputs;
        std::vector<Expression> keys;
        for (const Term& term : m_select.groupBy) {
            const Operand key = term.kind == Term::Kind::Literal ? m_binder.outputOrTerm(term, m_outputs, m_ofRows)
                                                                 : m_binder.operand(term, m_ofRows);
            keys.insert(keys.end(), key.parts.begin(), key.parts.end());
        }
        m_having = m_select.having ? m_binder.condition(*m_select.having, m_ofGroups) : Expression::literal(true);
        m_order = m_binder.sortKeys(whole, m_outputs, m_ofGroups);

        const bool isGrouped = !keys.empty() || m_select.having || !m_aggregates.empty();
        const bool isCut = m_select.top || whole.offset > 0;
        if (!m_input.correlations.empty() && (isGrouped || isCut)) {
            refuse("a subquery that uses an outer query's column and has an aggregate, TOP or OFFSET",
                   m_input.correlations[0].position());
        }
        attach(m_root, m_ofRows.attachments);
        if (isGrouped) {
            group(keys, m_aggregates, "must be in GROUP BY, or inside an aggregate such as MAX");
        }
        attach(m_root, m_ofGroups.attachments);
        m_root = Operator::make(Restrict{m_root, std::exchange(m_having, Expression())});
        // IN and EXISTS, the only users of a correlated subquery, do not mind repeats.
        if (m_select.isDistinct && m_input.correlations.empty()) {
            group(allOutputs(), {}, "must be selected, for SELECT DISTINCT to be ordered by it");
        }
        if (isCut || !m_order.empty()) {
            m_root = Operator::make(Order{m_root, m_order, whole.offset, m_select.top.value_or(INT64_MAX)});
        }
        return {
            m_root, m_outputs, {}, m_input.correlations, (isGrouped && keys.empty()) || m_select.top.value_or(2) <= 1};
    }

private:
    void addTerm(const Term& term, const std::optional<Name>& alias) {
        Field output{alias ? alias->text : usualName(term), m_binder.operand(term, m_ofGroups)};
        if (const Field* named =
                !alias && term.kind == Term::Kind::Column ? findField(term.path, m_input.fields) : nullptr) {
            output.name = named->name;
        }
        m_binder.describe(output.value.stored());
        m_outputs.push_back(std::move(output));
    }

    void addStar(const Path& table) {
        const std::size_t before = m_outputs.size();
        for (const Field& field : m_input.fields) {
            if (table.empty() ? field.reach == Field::Reach::Everywhere
                              : field.reach != Field::Reach::ByName && isOfTable(field, table)) {
                m_outputs.push_back({field.name, field.value});
            }
        }
        if (m_outputs.size() == before) {
            throw ExpressionError(table.empty() ? "the table has no column that can be read"
                                                : fmt::format("FROM has no table {}", textOf(table)),
                                  table.empty() ? 0 : table[0].position);
        }
    }

    std::vector<Expression> allOutputs() const {
        std::vector<Expression> parts;
        for (const Field& output : m_outputs) {
            parts.insert(parts.end(), output.value.parts.begin(), output.value.parts.end());
        }
        return parts;
    }

    /// Groups the rows, and words all that comes afterwards in terms of the groups.
    void group(std::span<const Expression> keys, const std::vector<Aggregate>& aggregates, std::string_view rule) {
        Group grouping{m_root, {}, aggregates};
        std::unordered_map<Digest, Expression> keySymbols;
        for (const Expression& key : keys) {
            const Symbols used = symbolsIn({&key, 1});
            if (std::ranges::any_of(aggregates,
                                    [&](const Aggregate& aggregate) { return used.contains(aggregate.symbol); })) {
                throw ExpressionError("an aggregate cannot be a key of GROUP BY", key.position());
            }
            if (m_binder.describe(key).valuesPerRow() != 1) {
                refuse("GROUP BY or DISTINCT on an array", key.position());
            }
            const Expression symbol =
                m_binder.define(key, key.kind() == Expression::Kind::Name ? key.name() : "key", grouping.keys);
            if (!used.empty()) {
                keySymbols.try_emplace(key.digest(), symbol);
            }
        }

        const std::function<Expression(const Expression&)> reword = [&](const Expression& part) {
            if (const auto key = keySymbols.find(part.digest()); key != keySymbols.end()) {
                return key->second.at(part.position());
            }
            if (part.kind() == Expression::Kind::Name && m_root->provides(part)) {
                throw ExpressionError(fmt::format("{} {}", nameOf(part), rule), part.position());
            }
            return part.mapArguments(reword);
        };
        for (Field& output : m_outputs) {
            std::ranges::transform(output.value.parts, output.value.parts.begin(), reword);
        }
        for (SortKey& key : m_order) {
            key.expression = reword(key.expression);
        }
        for (Attachment& attachment : m_ofGroups.attachments) {
            attachment.condition = reword(attachment.condition);
        }
        m_having = reword(m_having);
        m_root = Operator::make(std::move(grouping));
    }

    std::string nameOf(const Expression& symbol) const {
        const auto field =
            std::ranges::find_if(m_input.fields, [&](const Field& each) { return each.value.parts[0] == symbol; });
        return field != m_input.fields.end() ? field->name : "this value";
    }

    Binder& m_binder;
    const Select& m_select;
    Relation m_input;
    OperatorPtr m_root;
    std::vector<Aggregate> m_aggregates;
    Block m_ofRows;
    Block m_ofGroups;
    Fields m_outputs;
    Expression m_having;
    std::vector<SortKey> m_order;
};

Binder::Relation Binder::bindSubquery(const Subquery& subquery, const Block* outer) {
    if (++m_depth > limits::queryDepth) {
        throw ExpressionError(
            fmt::format("the query is nested more than {} deep when it is written out", limits::queryDepth),
            subquery.position);
    }
    Relation result;
    if (const auto* select = std::get_if<Select>(&subquery.body)) {
        const Select* around = std::exchange(m_innermost, select);
        result = SelectBinder(*this, *select, outer).bind(subquery);
        m_innermost = around;
    } else {
        const auto* operation = std::get_if<SetOperation>(&subquery.body);
        result = operation != nullptr ? bindSet(*operation, subquery.position, outer)
                                      : bindSubquery(*std::get<SubqueryPtr>(subquery.body), outer);
        if (!subquery.order.empty() || subquery.offset > 0) {
            result = asTable(result);
            Block block{result};
            const std::vector<SortKey> keys = sortKeys(subquery, result.fields, block);
            attach(result.root, block.attachments);
            result.root = Operator::make(Order{result.root, keys, subquery.offset});
        }
    }
    --m_depth;
    return result;
}

std::vector<SortKey> Binder::sortKeys(const Subquery& subquery, const Fields& outputs, Block& block) {
    std::vector<SortKey> keys;
    for (const OrderTerm& order : subquery.order) {
        for (const Expression& part : outputOrTerm(order.term, outputs, block).parts) {
            if (describe(part).valuesPerRow() != 1) {
                refuse("ORDER BY an array", order.term.position);
            }
            keys.push_back({part, order.isDescending});
        }
    }
    return keys;
}

Operand Binder::outputOrTerm(const Term& term, const Fields& outputs, Block& block) {
    if (const auto* place = std::get_if<std::int64_t>(&term.value);
        place != nullptr && term.kind == Term::Kind::Literal) {
        if (*place < 1 || *place > std::ssize(outputs)) {
            throw ExpressionError(fmt::format("there is no column {}: the query selects {}", *place, outputs.size()),
                                  term.position);
        }
        return outputs[*place - 1].value;
    }
    const Field* named = term.path.size() == 1 ? findField(term.path, outputs) : nullptr;
    return named != nullptr ? named->value : operand(term, block);
}

} // namespace milliard::adql
