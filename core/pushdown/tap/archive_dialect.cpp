#include "core/pushdown/tap/archive_dialect.h"

#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/pushdown/conversation.h"
#include "core/query/dialects/dialect.h"
#include "core/query/syntax/tokens.h"

#include <fmt/format.h>

namespace milliard::pushdown {
namespace {

class ArchiveDialect : public SqlDialect {
public:
    ArchiveDialect(std::string from, const TableInfo& table)
        : m_from(std::move(from)), m_table(table), m_words(makeAdqlDialect(table)) {
        const auto clashes = [this](const ColumnInfo& column) {
            return lowered(column.name).starts_with(m_aliasStart);
        };
        while (std::ranges::any_of(table.columns, clashes)) {
            m_aliasStart += '_';
        }
    }

    std::string where(const Expression& condition) override { return "(" + m_words->write(condition) + ")"; }

    /// ADQL 2.0 has no cast, and a database would compute with a float32 as such, and with an integer in decimals.
    std::string real(const Expression& number) override {
        const StepPtr step = compileNumber(number, m_table);
        if (step->type == DataType::Time || step->type == DataType::Bool) {
            fail("{} as a number cannot be written in ADQL", shortened(number.text()));
        }
        return step->type == DataType::Float64 ? value(number) : "POWER(" + value(number) + ", 1)";
    }

    std::string value(const Expression& expression) override { return m_words->writeValue(expression); }
    std::string key(const Expression& expression) override { return value(expression); }
    std::string stored(const ColumnInfo& column) override { return adql::delimited(column.name); }
    std::string number(double value) override { return m_words->writeValue(Expression::literal(value)); }
    std::string byChance(double share) override { return "RAND() < " + number(share); }

    std::string floorOf(const std::string& number, std::int64_t /*least*/, std::int64_t /*most*/) override {
        return "FLOOR(" + number + ")";
    }

    std::string noFurtherThan(const std::string& bin, std::int64_t first, std::int64_t last) override {
        return fmt::format("({0} - FLOOR(({0} - ({1})) / {2}))", bin, first, last + 1 - first);
    }

    std::string lessOneIfBelow(const std::string& bin, const std::string& x, const std::string& edge,
                               double width) override {
        return fmt::format("({} + FLOOR(({} - {}) / {}))", bin, x, edge, number(width));
    }

    std::string placeAmong(const Expression& text, const std::vector<std::string>& names) override {
        std::string choice = "(CASE " + value(text);
        for (std::size_t place = 0; place < names.size(); ++place) {
            choice += fmt::format(" WHEN {} THEN {}", adql::quotedText(names[place]), place);
        }
        return choice + " END)";
    }

    std::string wholeKey(const std::string& number, double /*most*/) override { return number; }

    Statement statement(const Select& select) override {
        std::vector<std::string> values;
        std::vector<std::string> results;
        std::vector<std::string> keys;
        for (const Output& output : select.outputs) {
            const std::string alias = m_aliasStart + std::to_string(results.size());
            if (const std::string argument = argumentOf(output); !argument.empty()) {
                values.push_back(fmt::format("{} AS {}", argument, alias));
                results.push_back(output.kind == Output::Kind::Plain
                                      ? keys.emplace_back(alias)
                                      : fmt::format("{}({}) AS of_{}", nameOf(output.kind), alias, alias));
            } else {
                results.push_back("COUNT(*) AS of_" + alias);
            }
        }
        const std::string top = select.limit == Select::all ? "" : fmt::format("TOP {} ", select.offset + select.limit);
        std::string text = "FROM " + m_from;
        text += select.conditions.empty() ? "" : fmt::format(" WHERE {}", fmt::join(select.conditions, " AND "));
        if (!select.isGrouped()) {
            text = fmt::format("SELECT {}{} {}", top, fmt::join(values, ", "), text);
        } else {
            // The standard groups only by columns, so the values are those of a subquery.
            text = values.empty() ? text : fmt::format("FROM (SELECT {} {}) AS chosen", fmt::join(values, ", "), text);
            text = fmt::format("SELECT {}{} {}", top, fmt::join(results, ", "), text);
            text += keys.empty() ? "" : fmt::format(" GROUP BY {}", fmt::join(keys, ", "));
        }
        for (std::string_view start = " ORDER BY "; const Select::Order& order : select.order) {
            text += fmt::format("{}{}{}{}", std::exchange(start, ", "), m_aliasStart, order.output,
                                order.isDescending ? " DESC" : "");
        }
        return {.text = std::move(text), .columns = results.size(), .skipped = select.offset};
    }

private:
    static std::string_view nameOf(Output::Kind kind) {
        constexpr std::array<std::string_view, 5> names{"", "COUNT", "SUM", "MIN", "MAX"};
        return names.at(static_cast<std::size_t>(kind));
    }

    /// Aggregates pass over nulls, so the argument is made null wherever something that it needs is.
    std::string argumentOf(const Output& output) {
        if (output.needs.size() < 2) {
            return !output.arguments.empty() ? output.arguments[0] : output.needs.empty() ? "" : value(output.needs[0]);
        }
        std::string argument = output.arguments.empty() ? "0" : output.arguments[0];
        for (const Expression& need : output.needs) {
            const bool isText = compile(need, m_table)->type == DataType::String;
            argument += " + 0 * " + (isText ? zeroIfKnown(need) : value(need));
        }
        return argument;
    }

    std::string zeroIfKnown(const Expression& text) { return "(CASE WHEN " + where(isKnown(text)) + " THEN 0 END)"; }

    std::string m_from;
    const TableInfo& m_table;
    std::unique_ptr<Dialect> m_words;
    std::string m_aliasStart = "out";
};

} // namespace

std::unique_ptr<SqlDialect> makeArchiveDialect(std::string from, const TableInfo& table) {
    return std::make_unique<ArchiveDialect>(std::move(from), table);
}

} // namespace milliard::pushdown
