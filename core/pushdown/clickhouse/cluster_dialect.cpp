#include "core/pushdown/clickhouse/cluster_dialect.h"

#include "core/pushdown/clickhouse/translator.h"
#include "core/pushdown/limits.h"

#include <fmt/format.h>

#include <numeric>

namespace milliard::clickhouse {
namespace {

using pushdown::Output;

class ClusterDialect : public pushdown::SqlDialect {
public:
    ClusterDialect(std::string from, const TableInfo& table, const Spellings& spellings, NanAsInteger nanAsInteger)
        : m_from(std::move(from)), m_spellings(spellings), m_translator(table, spellings, nanAsInteger) {
        // An alias takes the place of a column of its name, even in WHERE.
        const auto clashes = [this](const ColumnInfo& column) { return column.name.starts_with(m_aliasStart); };
        while (std::ranges::any_of(table.columns, clashes)) {
            m_aliasStart += '_';
        }
    }

    std::string where(const Expression& condition) override {
        return m_translator.converted(condition, DataType::Bool).value;
    }
    std::string real(const Expression& number) override { return m_translator.real(number); }
    std::string value(const Expression& expression) override { return m_translator.termOf(expression).value; }

    std::string key(const Expression& expression) override {
        const Term& term = m_translator.termOf(expression);
        // Adding 0 makes -0 the same as 0, as the server groups by bits.
        const std::string plain = isFloat(term.type) ? "(" + term.value + " + 0.0)" : term.value;
        return term.isNull == "0" ? plain : fmt::format("if({}, NULL, {})", term.isNull, plain);
    }

    std::string stored(const ColumnInfo& column) override { return m_spellings.find(column.name)->second.text; }
    std::string number(double value) override { return realLiteral(value); }
    std::string byChance(double share) override { return fmt::format("(rand() < {})", std::llround(share * 0x1p32)); }

    /// Narrow integers are the quickest to compute with.
    std::string floorOf(const std::string& number, std::int64_t least, std::int64_t most) override {
        return fmt::format("to{}({}({}))", integerFor(least, most), least < 0 ? "floor" : "",
                           m_translator.castable(number));
    }

    std::string noFurtherThan(const std::string& bin, std::int64_t first, std::int64_t last) override {
        return fmt::format("least({}, to{}({}))", bin, integerFor(first, last + 1), last);
    }

    std::string lessOneIfBelow(const std::string& bin, const std::string& x, const std::string& edge,
                               double /*width*/) override {
        return fmt::format("({} - ({} < {}))", bin, x, edge);
    }

    std::string placeAmong(const Expression& text, const std::vector<std::string>& names) override {
        std::vector<std::string> literals(names.size());
        std::ranges::transform(names, literals.begin(), textLiteral);
        std::vector<std::size_t> places(names.size());
        std::iota(places.begin(), places.end(), 0);
        return fmt::format("transform({}, [{}], [{}], 0)", value(text), fmt::join(literals, ", "),
                           fmt::join(places, ", "));
    }

    std::string wholeKey(const std::string& number, double most) override {
        return fmt::format("to{}({})", most < 0x1p16 ? "UInt16" : most < 0x1p31 ? "Int32" : "Int64", number);
    }

    pushdown::Statement statement(const pushdown::Select& select) override {
        std::vector<std::string> outputs;
        std::vector<std::string> keys;
        const bool isGrouped = select.isGrouped();
        for (const Output& output : select.outputs) {
            if (isGrouped && output.kind == Output::Kind::Plain) {
                keys.push_back(aliasOf(outputs.size()));
            }
            outputs.push_back(textOf(output) + " AS " + aliasOf(outputs.size()));
        }
        std::vector<std::string> order;
        order.reserve(select.order.size());
        for (const auto& [output, isDescending] : select.order) {
            order.push_back(aliasOf(output) + (isDescending ? " DESC" : ""));
        }
        std::string text = fmt::format("SELECT {} FROM {}", fmt::join(outputs, ", "), m_from);
        text += select.conditions.empty() ? "" : " WHERE " + allOf(select.conditions);
        text += keys.empty() ? "" : fmt::format(" GROUP BY {}", fmt::join(keys, ", "));
        text += order.empty() ? "" : fmt::format(" ORDER BY {}", fmt::join(order, ", "));
        text += select.limit == pushdown::Select::all ? "" : fmt::format(" LIMIT {}, {}", select.offset, select.limit);
        checkDepth(text);
        return {.text = std::move(text),
                .columns = outputs.size(),
                .isStream = !isGrouped && order.empty(),
                .breadth = std::max<std::size_t>(m_translator.mostVertices(), 1)};
    }

private:
    static std::string_view integerFor(std::int64_t least, std::int64_t most) {
        return std::in_range<std::int16_t>(least) && std::in_range<std::int16_t>(most) ? "Int16" : "Int32";
    }

    static void checkDepth(std::string_view text) {
        int depth = 0;
        for (const char letter : text) {
            depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
            if (depth > limits::sqlDepth) {
                fail("in SQL this query would be nested deeper than the limit of {}", limits::sqlDepth);
            }
        }
    }

    std::string aliasOf(std::size_t output) const { return m_aliasStart + std::to_string(output); }

    std::string textOf(const Output& output) {
        using enum Output::Kind;
        std::vector<std::string> tests;
        tests.reserve(output.needs.size());
        for (const Expression& need : output.needs) {
            tests.push_back(negated(m_translator.termOf(need).isNull));
        }
        const std::string isKnown = allOf(tests);
        std::string count = isKnown == "1" ? "count()" : "countIf(" + isKnown + ")";
        const auto aggregate = [&](std::string_view function) {
            return isKnown == "1" ? fmt::format("{}({})", function, output.arguments[0])
                                  : fmt::format("{}If({}, {})", function, output.arguments[0], isKnown);
        };
        switch (output.kind) {
        case Plain:
            return output.arguments[0];
        case Count:
            return count;
        case Sum:
            return aggregate("sum");
        case Min:
        case Max:
            return aggregate(output.kind == Min ? "min" : "max");
        default:
            return fmt::format("arraySort({})[toInt64({} * ({} - 1)) + {}]", aggregate("groupArray"),
                               output.arguments[1], count, output.kind == BelowQuantile ? 1 : 2);
        }
    }

    std::string m_from;
    const Spellings& m_spellings;
    Translator m_translator;
    std::string m_aliasStart = "_out";
};

} // namespace

std::unique_ptr<pushdown::SqlDialect> makeDialect(std::string from, const TableInfo& table, const Spellings& spellings,
                                                  NanAsInteger nanAsInteger) {
    return std::make_unique<ClusterDialect>(std::move(from), table, spellings, nanAsInteger);
}

} // namespace milliard::clickhouse
