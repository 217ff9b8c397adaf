#include "core/expr/conversion.h"
#include "core/geometry/polygon.h"
#include "core/query/dialects/dialect.h"
#include "core/query/dialects/dialects.h"
#include "core/query/dialects/trapezoids.h"
#include "core/query/meaning/shapes.h"
#include "core/query/syntax/signatures.h"
#include "core/query/syntax/tokens.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace milliard {
namespace {

/// It keeps to what ADQL 2.0 has too, wherever that can say it.
class AdqlDialect : public Dialect {
public:
    explicit AdqlDialect(const TableInfo& table) : Dialect(table, "ADQL") {}

private:
    Text joined(bool isConjunction, const std::vector<Text>& parts) const override {
        Text all{"", isConjunction ? Level::And : Level::Or};
        for (const Text& part : parts) {
            all.text += (all.text.empty() ? ""
                         : isConjunction  ? " AND "
                                          : "\n   OR ") +
                        (part.level == all.level ? part.text : part.within(Level::Test));
        }
        return parts.size() == 1 ? parts[0] : all;
    }

    Text constant(bool truth) const override { return {truth ? "1 = 1" : "1 = 0", Level::Test}; }

    Text nullTest(const Expression& value, bool isNull) const override {
        // The standard asks this only of a column.
        if (value.isCallOf("+", 2) || value.isCallOf("-", 2) || value.isCallOf("*", 2) || value.isCallOf("-", 1) ||
            value.isCallOf("abs", 1) || value.isCallOf("&", 2) || value.isCallOf("separation", 4)) {
            std::vector<Text> parts;
            for (const Expression& argument : value.arguments()) {
                if (!compiled(argument)->constant) {
                    parts.push_back(nullTest(argument, isNull));
                }
            }
            return joined(!isNull, parts);
        }
        return {valueOf(value).within(Level::Atom) + (isNull ? " IS NULL" : " IS NOT NULL"), Level::Test};
    }

    Text test(const Expression& test, bool truth) const override {
        const std::string& name = test.name();
        const std::span<const Expression> values = test.arguments();
        const auto inShape = [&](std::span<const Expression> position, const std::string& shape) {
            return Text{fmt::format("{:d} = CONTAINS(POINT('', {}), {})", truth, listOf(position.first(2)), shape),
                        Level::Test};
        };
        if (name == "in_polygon") {
            const Text inside = inPolygon(values);
            return truth ? inside
                         : joined(true, {{"NOT (" + inside.text + ")", Level::Test},
                                         nullTest(values[0], false),
                                         nullTest(values[1], false)});
        }
        if (name == "in_sky_polygon" || name == "in_sky_box") {
            return inShape(values, name == "in_sky_box" ? fmt::format("BOX('', {})", listOf(values.subspan(2)))
                                                        : skyPolygon(values[2].numbers()));
        }
        if (name == "<=" && values[0].isCallOf("separation", 4)) {
            const std::span<const Expression> angles = values[0].arguments();
            return inShape(angles,
                           fmt::format("CIRCLE('', {}, {})", listOf(angles.subspan(2)), valueOf(values[1]).text));
        }
        if (name == "in" || name == "like") {
            const std::string rest = listOf(values.subspan(1));
            return {fmt::format("{} {}{}", valueOf(values[0]).text, truth ? "" : "NOT ",
                                name == "in" ? "IN (" + rest + ")" : "LIKE " + rest),
                    Level::Test};
        }
        if (name.find_first_not_of("<>!=") != std::string::npos) {
            refuse(test.text());
        }
        return {
            fmt::format("{} {} {}", valueOf(values[0]).text, truth ? name : oppositeOf(name), valueOf(values[1]).text),
            Level::Test};
    }

    std::optional<Text> ownValue(const Expression& expression) const override {
        if (expression.kind() != Expression::Kind::Call) {
            return expression.kind() == Expression::Kind::Name ? Text{adql::delimited(expression.name())}
                                                               : literal(expression);
        }
        const std::string& name = expression.name();
        const std::span<const Expression> values = expression.arguments();
        const auto isWhole = [this](const Expression& value) { return isExact(compiled(value)->type); };
        if (name == "/" && std::ranges::all_of(values, isWhole)) {
            return valueOf(adql::filledIn("1.0 * a / b", values));
        }
        if (name == "div" && std::ranges::all_of(values, isWhole)) {
            return infix(values[0], "/", values[1]);
        }
        if (name == "&" || name == ">>") {
            return ofBits(expression);
        }
        if (name == "separation") {
            return Text{
                fmt::format("DISTANCE(POINT('', {}), POINT('', {}))", listOf(values.first(2)), listOf(values.last(2)))};
        }
        const auto signature =
            std::ranges::find(adql::allSignatures(), name == "^" ? "pow" : name, &adql::Signature::native);
        const std::string_view function = signature != adql::allSignatures().end() ? signature->name
                                          : name == "coalesce"                     ? "COALESCE"
                                          : name == "healpix"                      ? "ivo_healpix_index"
                                                                                   : "";
        return function.empty() ? std::nullopt : std::optional(Text{fmt::format("{}({})", function, listOf(values))});
    }

    Text literal(const Expression& constant) const {
        const Value& value = constant.value();
        if (std::holds_alternative<std::string>(value) || std::holds_alternative<bool>(value)) {
            return {adql::quotedText(toText(value))};
        }
        if (std::isinf(toDouble(value))) {
            refuse("infinity");
        }
        return {value == Value() ? "NULL" : constant.text(), std::signbit(toDouble(value)) ? Level::Sum : Level::Atom};
    }

    /// ADQL has no operators on bits, so each run of them in a mask is a difference of two remainders.
    std::optional<Text> ofBits(const Expression& call) const {
        const std::vector<Expression>& values = call.arguments();
        const std::size_t constant = call.name() == "&" && compiled(values[0])->constant ? 0 : 1;
        const Value given = compiled(values[constant])->constant.value_or(Value());
        const auto* number = std::get_if<std::int64_t>(&given);
        if (number == nullptr || *number <= 0 || *number >= (call.name() == "&" ? std::int64_t{1} << 61 : 62)) {
            return std::nullopt;
        }
        const auto power = [](int bit) { return Expression::literal(std::int64_t{1} << bit); };
        if (call.name() == ">>") {
            return valueOf(
                adql::filledIn("div(a - a % b, b)", std::array{values[0], power(static_cast<int>(*number))}));
        }
        std::optional<Expression> sum;
        for (auto mask = static_cast<std::uint64_t>(*number); mask != 0;) {
            const int low = std::countr_zero(mask);
            const int high = low + std::countr_one(mask >> low);
            const Expression run = adql::filledIn(low == 0 ? "a % b" : "a % b - a % c",
                                                  std::array{values[1 - constant], power(high), power(low)});
            sum = sum ? Expression::call("+", {*sum, run}) : run;
            mask = mask >> high << high;
        }
        return valueOf(sum.value_or(Expression()));
    }

    /// ADQL's polygons lie on the sky, so one on a plane is cut into pieces that comparisons can bound.
    Text inPolygon(std::span<const Expression> values) const {
        std::vector<Point> outline;
        for (std::size_t at = 0; at < values[2].numbers().size(); at += 2) {
            outline.push_back({values[2].numbers()[at], values[2].numbers()[at + 1]});
        }
        // A product keeps the limits from being rounded to the column's type.
        const auto exact = [this](const Expression& value) {
            return valueOf(compiled(value)->type == DataType::Float32 ? adql::filledIn("1.0 * a", {&value, 1}) : value)
                .within(Level::Product);
        };
        const std::string x = exact(values[0]);
        const std::string y = exact(values[1]);
        const auto line = [&](const Trapezoid::Side& side) {
            return side.slope == 0
                       ? fmt::format("{}", side.from.x)
                       : fmt::format("{} + {} * ({} {} {})", side.from.x, Expression::literal(side.slope).text(), y,
                                     side.from.y < 0 ? '+' : '-', std::abs(side.from.y));
        };
        std::vector<Text> pieces;
        for (const Trapezoid& piece : trapezoidsOf(outline)) {
            pieces.push_back({fmt::format("{1} >= {2} AND {1} < {3} AND {0} >= {4} AND {0} < {5}", x, y,
                                          piece.heights.low, piece.heights.high, line(piece.left), line(piece.right)),
                              Level::And});
        }
        const Box box = boundsOf(outline);
        const Text bounds{fmt::format("{} BETWEEN {} AND {} AND {} BETWEEN {} AND {}", valueOf(values[0]).text,
                                      box.x.low, box.x.high, valueOf(values[1]).text, box.y.low, box.y.high),
                          Level::And};
        return pieces.empty() ? constant(false) : joined(true, {bounds, joined(false, pieces)});
    }

    /// Anticlockwise as the sky is seen, which is how some archives tell the inside.
    static std::string skyPolygon(std::span<const double> numbers) {
        const bool isReversed = adql::signedArea(numbers) > 0;
        std::string text = "POLYGON(''";
        for (std::size_t index = 0; index < numbers.size(); index += 2) {
            const std::size_t at = isReversed ? numbers.size() - 2 - index : index;
            text += fmt::format(", {}, {}", numbers[at], numbers[at + 1]);
        }
        return text + ")";
    }
};

bool hasPole(const Expression& expression) {
    return poleOf(expression) || std::ranges::any_of(expression.arguments(), hasPole);
}

} // namespace

std::unique_ptr<Dialect> makeAdqlDialect(const TableInfo& table) {
    return std::make_unique<AdqlDialect>(table);
}

std::string asAdql(const Expression& condition, const TableInfo& table, std::string_view tableName) {
    return fmt::format("SELECT *\nFROM {}\nWHERE {}{}", adql::delimited(tableName), AdqlDialect(table).write(condition),
                       hasPole(condition)
                           ? "\n-- Rows that divide by 0 or take its logarithm may differ: ADQL has no infinity.\n"
                           : "");
}

} // namespace milliard
