#pragma once

#include "core/expr/expression.h"
#include "core/expr/step.h"
#include "core/pushdown/clickhouse/sky_sql.h"
#include "core/pushdown/clickhouse/spelling.h"
#include "core/table/schema.h"

#include <unordered_map>

namespace milliard::clickhouse {

/// An expression in ClickHouse's SQL. None of its texts is Nullable, since the server's nulls are slow, and do not
/// follow three-valued logic in every version.
struct Term {
    DataType type = DataType::Float64;
    /// A float is a Float64 that is NaN where null, and a bool is 0 there. Anything else is arbitrary there.
    std::string value;
    std::string isNull = "0";
    /// Only of a bool.
    std::string isFalse;
};

/// Writes expressions so that they have the local engine's values, types and nulls.
class Translator {
public:
    /// The table and its spellings must outlive it.
    Translator(const TableInfo& table, const Spellings& spellings, NanAsInteger nanAsInteger)
        : m_table(table), m_spellings(spellings), m_nanAsInteger(nanAsInteger) {}

    /// These throw Error for what cannot be said.
    const Term& termOf(const Expression& expression);
    /// As convert() and toCondition() would make it.
    Term converted(const Expression& expression, DataType type);
    std::string real(const Expression& expression) { return converted(expression, DataType::Float64).value; }

    /// A real that can be cast to an integer in every row. That integer is arbitrary for NaN and the infinities.
    std::string castable(const std::string& real) const {
        return m_nanAsInteger == NanAsInteger::IsError ? "ifNotFinite(" + real + ", 0.0)" : real;
    }

    /// Of all the outlines so far.
    std::size_t mostVertices() const { return m_mostVertices; }

private:
    using Operands = std::span<const Expression>;

    const Step& compiled(const Expression& expression);
    Term build(const Expression& expression);
    Term ofColumn(const std::string& name, DataType type) const;
    Expression inOneTimeUnit(const Expression& call);
    std::string anyNull(Operands operands);
    PointSql pointOf(Operands operands) { return {real(operands[0]), real(operands[1])}; }
    PointSql castable(const PointSql& point) const { return {castable(point.x), castable(point.y)}; }

    // Each gives nothing for a call that is not of its kind.
    std::optional<Term> ofLogic(const Expression& call, DataType type);
    std::optional<Term> ofChoice(const Expression& call, DataType type);
    std::optional<Term> ofTest(const Expression& call);
    std::optional<Term> ofSky(const Expression& call);
    std::optional<Term> ofText(const Expression& call);
    std::optional<Term> ofIntegers(const Expression& call, DataType type);
    std::optional<Term> ofReals(const Expression& call);

    Term connected(const Expression& call, bool isConjunction);
    Term compared(const Expression& left, const std::string& mark, const Expression& right);
    Term lookedUp(Operands operands);

    const TableInfo& m_table;
    const Spellings& m_spellings;
    NanAsInteger m_nanAsInteger;
    std::unordered_map<Digest, StepPtr> m_steps;
    std::unordered_map<Digest, Term> m_terms;
    std::size_t m_mostVertices = 0;
};

// Terms from their texts.
Term constantTerm(const Value& value, DataType type);
Term realTerm(std::string value);
/// `holds` may be arbitrary where `isNull`.
Term testTerm(const std::string& holds, const std::string& isNull);

/// These leave out constants that change nothing.
std::string anyOf(std::vector<std::string> tests);
std::string allOf(std::vector<std::string> tests);
std::string negated(const std::string& test);

} // namespace milliard::clickhouse
