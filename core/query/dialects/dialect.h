#pragma once

#include "core/expr/expression.h"
#include "core/expr/step.h"
#include "core/query/meaning/plan.h"
#include "core/sky/vector3.h"
#include "core/table/schema.h"

namespace milliard {

/// Writes conditions in another language. Negations move down to the single tests, and nulls are asked for by name, so
/// the language need not share our three-valued logic.
class Dialect {
public:
    /// `table` must outlive it.
    Dialect(const TableInfo& table, std::string name) : m_table(table), m_name(std::move(name)) {}
    virtual ~Dialect() = default;

    /// Throws Error for what cannot be said.
    std::string write(const Expression& condition) const { return rowsWhere(condition, true, false).text; }
    /// As an operand.
    std::string writeValue(const Expression& value) const { return valueOf(value).within(Level::Atom); }

protected:
    struct Text {
        enum class Level : std::uint8_t { Or, And, Test, Sum, Product, Atom };

        /// In brackets, unless it binds at least so tightly.
        std::string within(Level least) const { return level < least ? "(" + text + ")" : text; }

        std::string text;
        Level level = Level::Atom;
    };
    using Level = Text::Level;

    /// The rows where a condition has that truth, and with `orNull` those where it is unknown too.
    Text rowsWhere(const Expression& condition, bool truth, bool orNull) const;
    Text valueOf(const Expression& expression) const;
    std::string listOf(std::span<const Expression> values) const;
    Text infix(const Expression& left, std::string_view mark, const Expression& right) const;
    StepPtr compiled(const Expression& expression) const;
    [[noreturn]] void refuse(std::string_view what) const;
    const TableInfo& table() const { return m_table; }

    /// Of at least one. Among one, it is that one.
    virtual Text joined(bool isConjunction, const std::vector<Text>& parts) const = 0;
    virtual Text constant(bool truth) const = 0;
    /// Whether a value is null, or is not.
    virtual Text nullTest(const Expression& value, bool isNull) const = 0;
    /// The rows where a comparison, `in`, `like` or a region has that truth; none where it is unknown.
    virtual Text test(const Expression& test, bool truth) const = 0;
    /// Nothing for a call that the language has no word for.
    virtual std::optional<Text> ownValue(const Expression& expression) const = 0;

private:
    Expression withPlainConstants(const Expression& test) const;
    std::optional<Expression> inOtherWords(const Expression& call) const;

    const TableInfo& m_table;
    std::string m_name;
};

std::unique_ptr<Dialect> makeAdqlDialect(const TableInfo& table);

/// The same in plainer functions, with a, b, … for its arguments; empty if there is none.
std::string formulaFor(const std::string& function);
/// The comparison that is true where this one is false.
std::string oppositeOf(const std::string& comparison);
/// The place of an argument that makes a call infinite where it is 0.
std::optional<std::size_t> poleOf(const Expression& call);
/// For the part of the direction (a, b) that lies along `axis`.
std::string formulaAlong(const Vector3& axis);

} // namespace milliard
