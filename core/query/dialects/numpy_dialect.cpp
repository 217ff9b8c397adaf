#include "core/expr/conversion.h"
#include "core/query/dialects/dialect.h"
#include "core/query/dialects/dialects.h"
#include "core/sky/sphere.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

namespace milliard {
namespace {

std::string pythonText(std::string_view text) {
    std::string quoted = "'";
    for (const char c : text) {
        quoted += c == '\'' || c == '\\'                ? std::string{'\\', c}
                  : static_cast<unsigned char>(c) < ' ' ? fmt::format("\\x{:02x}", c)
                                                        : std::string(1, c);
    }
    return quoted + "'";
}

class NumpyDialect : public Dialect {
public:
    explicit NumpyDialect(const TableInfo& table) : Dialect(table, "numpy") {}

private:
    Text joined(bool isConjunction, const std::vector<Text>& parts) const override {
        Text all{"", isConjunction ? Level::And : Level::Or};
        for (const Text& part : parts) {
            all.text += (all.text.empty() ? ""
                         : isConjunction  ? " & "
                                          : " | ") +
                        (part.level == all.level ? part.text : part.within(Level::Atom));
        }
        return parts.size() == 1 ? parts[0] : all;
    }

    Text constant(bool truth) const override { return {fmt::format("np.full(len(t), {})", truth ? "True" : "False")}; }

    Text nullTest(const Expression& value, bool isNull) const override {
        if (value.isCallOf("lower", 1) || value.isCallOf("upper", 1)) {
            return nullTest(value.arguments()[0], isNull);
        }
        const std::string text = operand(value).text;
        return {(isNull ? "" : "~") + (isFloat(compiled(value)->type)
                                           ? fmt::format("np.ma.filled(np.isnan({}), True)", text)
                                           : fmt::format("np.ma.getmaskarray({})", text))};
    }

    Text test(const Expression& test, bool truth) const override {
        const std::string& name = test.name();
        const std::span<const Expression> values = test.arguments();
        if (name.find_first_not_of("<>!=") == std::string::npos) {
            return comparison(truth ? name : oppositeOf(name), values[0], values[1]);
        }
        const std::string holds = name == "in"
                                      ? fmt::format("np.isin({}, [{}])", plain(values[0]), listOf(values.subspan(1)))
                                  : name == "like"           ? like(test)
                                  : name == "in_polygon"     ? inPolygon(values[0], values[1], values[2].numbers())
                                  : name == "in_sky_polygon" ? inSkyPolygon(values)
                                                             : "";
        if (holds.empty()) {
            refuse(test.text());
        }
        std::vector<Text> parts{{(truth ? "" : "~") + holds}, nullTest(values[0], false)};
        if (name.ends_with("polygon")) {
            parts.push_back(nullTest(values[1], false));
        }
        return joined(true, parts);
    }

    Text comparison(const std::string& name, const Expression& left, const Expression& right) const {
        const auto side = [this](const Expression& value, const Expression& other) {
            const bool isTime = value.kind() == Expression::Kind::Literal && compiled(other)->type == DataType::Time;
            return isTime ? fmt::format("np.datetime64({})", operand(value).text) : operand(value).within(Level::Sum);
        };
        const std::string a = side(left, right);
        const std::string b = side(right, left);
        // NaN differs from everything.
        const Text compared = name == "!=" && (isFloat(compiled(left)->type) || isFloat(compiled(right)->type))
                                  ? Text{fmt::format("({0} < {1}) | ({0} > {1})", a, b), Level::Or}
                                  : Text{fmt::format("{} {} {}", a, name == "=" ? "==" : name, b), Level::Test};
        const bool mayBeMasked = std::ranges::any_of(table().columns, [&](const ColumnInfo& column) {
            return column.mayHoldNulls && (left.mentions(column.name) || right.mentions(column.name));
        });
        return mayBeMasked ? Text{fmt::format("np.ma.filled({}, False)", compared.text)} : compared;
    }

    /// In its own type, which serves wherever nothing is computed from it.
    Text operand(const Expression& value) const {
        if (value.isCallOf("[]", 2)) {
            return {fmt::format("{}[:, {}]", operand(value.arguments()[0]).text, value.arguments()[1].text())};
        }
        return value.kind() == Expression::Kind::Name ? Text{fmt::format("t[{}]", pythonText(value.name()))}
                                                      : valueOf(value);
    }

    /// Without its mask.
    std::string plain(const Expression& value) const {
        return fmt::format("np.asarray({}{})", operand(value).text,
                           compiled(value)->type == DataType::String ? ", str" : "");
    }

    std::optional<Text> ownValue(const Expression& expression) const override {
        if (expression.kind() == Expression::Kind::Literal) {
            return literal(expression);
        }
        if (expression.kind() == Expression::Kind::Name || expression.isCallOf("[]", 2)) {
            // We compute in 64 bits.
            const DataType type = compiled(expression)->type;
            return Text{operand(expression).text + (byteSize(type) >= 8 ? ""
                                                    : isFloat(type)     ? ".astype(float)"
                                                                        : ".astype(int)")};
        }
        static const std::set<std::string> sameNames{"abs",   "cbrt", "ceil",  "cos",  "cosh",  "degrees", "exp",
                                                     "floor", "fmod", "hypot", "log",  "log10", "log2",    "radians",
                                                     "round", "sign", "sin",   "sinh", "sqrt",  "tan",     "tanh"};
        static const std::map<std::string, std::string> otherNames{
            {"acos", "arccos"},   {"asin", "arcsin"},    {"atan", "arctan"},   {"atan2", "arctan2"},
            {"acosh", "arccosh"}, {"asinh", "arcsinh"},  {"atanh", "arctanh"}, {"ln", "log"},
            {"^", "float_power"}, {"%", "mod"},          {"&", "bitwise_and"}, {"|", "bitwise_or"},
            {"<<", "left_shift"}, {">>", "right_shift"}, {"min", "minimum"},   {"max", "maximum"},
            {"int", "trunc"}};
        const std::string& name = expression.name();
        const std::span<const Expression> values = expression.arguments();
        if (name == "lower" || name == "upper") {
            return Text{fmt::format("np.char.{}({})", name, plain(values[0]))};
        }
        if (poleOf(expression)) {
            // A masked array would hide the infinity.
            const auto unmasked = [this](const Expression& value) {
                return value.kind() == Expression::Kind::Literal
                           ? valueOf(value).within(Level::Atom)
                           : fmt::format("np.ma.filled(1.0 * {}, np.nan)", valueOf(value).within(Level::Atom));
            };
            return name == "/" ? Text{fmt::format("{} / {}", unmasked(values[0]), unmasked(values[1])), Level::Product}
                               : Text{fmt::format("np.{}({})", name == "ln" ? "log" : name, unmasked(values[0]))};
        }
        if (name == "coalesce" && compiled(expression)->type != DataType::String) {
            std::string text = valueOf(values.back()).text;
            for (const Expression& value : values.first(values.size() - 1) | std::views::reverse) {
                text = fmt::format("np.ma.where({}, {}, {})", nullTest(value, true).text, text, valueOf(value).text);
            }
            return Text{text};
        }
        if (name == "pi") {
            return Text{"np.pi"};
        }
        const bool isKnown = (sameNames.contains(name) || otherNames.contains(name)) && values.size() <= 2;
        return isKnown ? std::optional(Text{fmt::format(
                             "np.{}({})", otherNames.contains(name) ? otherNames.at(name) : name, listOf(values))})
                       : std::nullopt;
    }

    static Text literal(const Expression& constant) {
        const Value& value = constant.value();
        if (const auto* text = std::get_if<std::string>(&value)) {
            return {pythonText(*text)};
        }
        const double number = toDouble(value);
        return {std::holds_alternative<bool>(value) ? (number != 0 ? "True" : "False")
                : std::isnan(number)                ? "np.nan"
                : std::isinf(number)                ? (number < 0 ? "-np.inf" : "np.inf")
                                                    : constant.text(),
                std::signbit(number) ? Level::Sum : Level::Atom};
    }

    std::string like(const Expression& test) const {
        const auto* pattern = std::get_if<std::string>(&test.arguments()[1].value());
        if (pattern == nullptr) {
            return "";
        }
        std::string regex = "(?s)";
        for (const char c : *pattern) {
            regex += c == '%'                                           ? ".*"
                     : c == '_'                                         ? "."
                     : std::ispunct(static_cast<unsigned char>(c)) != 0 ? std::string{'\\', c}
                                                                        : std::string(1, c);
        }
        return fmt::format("np.array([__import__('re').fullmatch({}, s) is not None for s in {}], bool)",
                           pythonText(regex), plain(test.arguments()[0]));
    }

    /// By the winding number, with the arithmetic of our own test.
    std::string inPolygon(const Expression& x, const Expression& y, std::span<const double> numbers) const {
        std::string vertices;
        for (std::size_t at = 0; at < numbers.size(); at += 2) {
            vertices += fmt::format("{}({}, {})", at == 0 ? "" : ", ", numbers[at], numbers[at + 1]);
        }
        return fmt::format("(lambda x, y, v: 0 != sum((np.sign(d - b) * ((c - a) * (y - b) - (x - a) * (d - b)) > 0) * "
                           "((b <= y) * 1 - (d <= y)) for (a, b), (c, d) in zip(v, v[1:] + v[:1])))"
                           "(np.asarray({}, float), np.asarray({}, float), [{}])",
                           operand(x).text, operand(y).text, vertices);
    }

    /// On the plane that touches the sky at its middle, where great circles are straight.
    std::string inSkyPolygon(std::span<const Expression> values) const {
        std::vector<Vector3> corners;
        Vector3 sum;
        for (std::size_t at = 0; at < values[2].numbers().size(); at += 2) {
            sum = sum + corners.emplace_back(unitVector({values[2].numbers()[at], values[2].numbers()[at + 1]}));
        }
        const Vector3 centre = normalised(sum);
        const TangentPlane plane = tangentPlane(centre);
        std::vector<double> projected;
        for (const Vector3& corner : corners) {
            if (!(dot(corner, centre) > 0.01)) {
                refuse("an outline that spans half the sky");
            }
            projected.insert(projected.end(), {dot(corner, plane.east) / dot(corner, centre),
                                               dot(corner, plane.north) / dot(corner, centre)});
        }
        const auto along = [&](const Vector3& axis) { return adql::filledIn(formulaAlong(axis), values); };
        const auto across = [&](const Vector3& axis) {
            return adql::filledIn("a / max(b, 1e-9)", std::array{along(axis), along(centre)});
        };
        return fmt::format("({} & ({} > 0))", inPolygon(across(plane.east), across(plane.north), projected),
                           plain(along(centre)));
    }
};

} // namespace

std::string asNumpy(const Expression& condition, const TableInfo& table) {
    return NumpyDialect(table).write(condition);
}

} // namespace milliard
