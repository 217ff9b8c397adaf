#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/query/meaning/binder.h"
#include "core/query/meaning/units.h"
#include "core/query/syntax/signatures.h"

#include <algorithm>

namespace milliard::adql {
namespace {

std::string constantText(const Expression& expression, std::string_view what) {
    const std::optional<Value> value = constantValue(expression);
    if (!value) {
        refuse(fmt::format("{} that differs from row to row", what), expression.position());
    }
    return value == Value() ? "" : toText(*value);
}

Expression labelled(const Expression& value, const std::string& unit) {
    return Expression::call("with_unit", {value, Expression::literal(unit)});
}

} // namespace

Operand Binder::call(const Term& term, Block& block) {
    const Signature* signature = findSignature(term.name);
    if (term.name == "XMATCH") {
        throw ExpressionError("XMATCH(…) < threshold stands once, in WHERE or ON, and joined to the rest by AND; "
                              "elsewhere its value is the column xmatch",
                              term.position);
    }
    if (signature == nullptr) {
        refuse("the archive's own function " + lowered(term.name), term.position);
    }
    if (term.name == "CENTROID" ||
        (signature->result != Sort::Geometry && signature->forms.find('g') != std::string_view::npos)) {
        return ofShapes(term, block);
    }
    if (signature->result == Sort::Geometry) {
        return construct(term, block);
    }
    if (term.name == "RAND" || term.name == "IN_UNIT") {
        return Operand::of(term.name == "RAND" ? random(term, block) : inUnit(term, block));
    }

    std::vector<Expression> arguments(term.arguments.size());
    std::ranges::transform(term.arguments, arguments.begin(),
                           [&](const Term& argument) { return scalar(argument, block); });
    const Expression zero = Expression::literal(std::int64_t{0});
    if (term.name == "COALESCE") {
        return Operand::of(arguments.size() == 1 ? arguments[0] : Expression::call("coalesce", arguments));
    }
    if (term.name == "COT") {
        return Operand::of(quotient(Expression::literal(1.0), Expression::call("tan", arguments).at(term.position)));
    }
    if (term.name == "LOG" || term.name == "LOG10") {
        arguments[0] = Expression::call("nullif", {arguments[0], zero}).at(term.position);
    }
    if (term.name == "ROUND" || term.name == "TRUNCATE") {
        arguments.resize(2, zero);
    }
    return Operand::of(Expression::call(std::string(signature->native), arguments));
}

Operand Binder::construct(const Term& term, Block& block) {
    if (term.name == "REGION") {
        const RegionText region = readRegion(constantText(scalar(term.arguments[0], block), "a REGION"), term.position);
        if (region.isOlderForm) {
            warn(
                "the radius of a REGION in J2000 or CARTESIAN is in arcminutes; that of 'CIRCLE ICRS …' is in degrees");
        }
        return region.shape;
    }

    using Form = Operand::Form;
    Operand made{term.name == "POINT"    ? Form::Point
                 : term.name == "CIRCLE" ? Form::Circle
                 : term.name == "BOX"    ? Form::Box
                                         : Form::Polygon};
    std::span<const Term> arguments = term.arguments;
    if (findSignature(term.name)->hasSystem(arguments)) {
        made.system = constantText(scalar(arguments[0], block), "a coordinate system");
        arguments = arguments.subspan(1);
    }
    for (const Term& argument : arguments) {
        Operand value = operand(argument, block);
        if (value.form == Form::Scalar && describe(value.parts[0]).valuesPerRow() > 1) {
            value = asShape(value, argument.position);
        }
        if (value.form != Form::Scalar && value.form != Form::Point) {
            throw ExpressionError(fmt::format("a POINT is needed here, not a {}", value.formName()), argument.position);
        }
        made.parts.insert(made.parts.end(), value.parts.begin(), value.parts.end());
        made.system = made.system.empty() ? value.system : made.system;
    }
    if (made.form == Form::Box ? made.parts.size() != 4 : shapeOf(made.parts, term.position).form != made.form) {
        fail("{0} cannot take these arguments; write {0}({1})", term.name, findSignature(term.name)->usage);
    }
    if (const double latitude = toDouble(constantValue(made.parts[1]).value_or(Value())); std::abs(latitude) > 90) {
        fail("a latitude lies between -90 and 90, and {} does not", latitude);
    }
    return made;
}

Operand Binder::ofShapes(const Term& term, Block& block) {
    const std::size_t at = term.position;
    const std::span<const Term> arguments = term.arguments;
    const auto pointAt = [&](std::size_t index, bool isTwoNumbers) {
        if (isTwoNumbers) {
            return Operand{Operand::Form::Point,
                           {scalar(arguments[index], block), scalar(arguments[index + 1], block)}};
        }
        Operand point = shape(arguments[index], block);
        if (point.form != Operand::Form::Point) {
            refuse(fmt::format("{} of a {}", term.name, point.formName()), at);
        }
        return point;
    };

    if (term.name == "DISTANCE") {
        const bool isNumbers = arguments.size() == 4;
        const Operand first = pointAt(0, isNumbers);
        return Operand::of(distanceBetween(first, pointAt(isNumbers ? 2 : 1, isNumbers), at));
    }
    if (term.name == "IVO_HEALPIX_INDEX") {
        const Operand point = pointAt(1, arguments.size() == 3);
        return Operand::of(Expression::call("healpix", {scalar(arguments[0], block), point.parts[0], point.parts[1]}));
    }
    if (term.name == "COORD1" || term.name == "COORD2") {
        return Operand::of(pointAt(0, false).parts[term.name == "COORD1" ? 0 : 1]);
    }

    const Operand first = shape(arguments[0], block);
    if (arguments.size() == 2) {
        const auto test = term.name == "CONTAINS" ? contains : intersects;
        const Operand second = shape(arguments[1], block);
        if (term.name == "CONTAINS" && first.form != Operand::Form::Point && second.form == Operand::Form::Point) {
            warn("a point contains no circle; write the point first, as in CONTAINS(POINT(…), CIRCLE(…))");
        }
        return Operand::of(Expression::call("int32", {test(first, second, at).at(at)}));
    }
    return term.name == "CENTROID" ? centroidOf(first, at)
                                   : Operand::of(term.name == "AREA" ? labelled(areaOf(first, at), "deg**2")
                                                                     : Expression::literal(first.system));
}

Expression Binder::random(const Term& term, Block& block) {
    const std::string symbol = newSymbol(fmt::format("row#{}", m_symbols.columns.size()), {.type = DataType::Int64});
    if (++m_tablesRead > limits::queryTables) {
        fail("the query has more than {} tables and calls of RAND", limits::queryTables);
    }
    block.attachments.push_back(
        {{}, [symbol](OperatorPtr input, const Expression&) { return Number{std::move(input), symbol}; }});
    const Expression seed = term.arguments.empty()
                                ? Expression::literal(m_seed ^ static_cast<std::int64_t>(term.position))
                                : scalar(term.arguments[0], block);
    return Expression::call("random", {Expression::named(symbol), seed});
}

Expression Binder::inUnit(const Term& term, Block& block) {
    const Expression value = scalar(term.arguments[0], block);
    const std::string unit = constantText(scalar(term.arguments[1], block), "a unit");
    const std::string own = describe(value).unit;
    if (own.empty()) {
        refuse("IN_UNIT of a value without a unit; only columns, their aggregates and DISTANCE have one",
               term.position);
    }
    return labelled(Expression::call("*", {value, Expression::literal(conversionFactor(own, unit))}).at(term.position),
                    unit);
}

} // namespace milliard::adql
