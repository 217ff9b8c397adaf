#include "core/query/meaning/shapes.h"

#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/query/meaning/plan.h"
#include "core/sky/sphere.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>

namespace milliard::adql {
namespace {

using Form = Operand::Form;

/// A coordinate system, by the functions that lead from ICRS and back.
struct System {
    std::string_view name;
    std::array<std::string_view, 2> fromIcrs;
    std::array<std::string_view, 2> toIcrs;
};

constexpr std::array<System, 4> systems{{{"ICRS"},
                                         {"GALACTIC", {"gal_l", "gal_b"}, {"ra_from_gal", "dec_from_gal"}},
                                         {"ECLIPTIC", {"ecl_lon", "ecl_lat"}, {"ra_from_ecl", "dec_from_ecl"}},
                                         {"FK4", {"fk4_ra", "fk4_dec"}, {"ra_from_fk4", "dec_from_fk4"}}}};

/// Empty if it is left open. FK5 lies within 0.03″ of ICRS, and archives take them for the same.
std::string frameName(const Operand& shape) {
    std::string_view words = trimmed(shape.system);
    const std::string name = uppered(takeUntil(words, ' '));
    return name == "FK5" || name == "J2000" ? "ICRS"
           : name == "B1950"                ? "FK4"
           : name.starts_with("UNKNOWN")    ? ""
                                            : name;
}

bool isConstantShape(const Operand& shape) {
    return symbolsIn(shape.parts).empty();
}

/// Turns one into the other's system: a constant one if it can, since an index may serve the other. A box cannot turn.
void alignSystems(Operand& first, Operand& second, std::size_t position) {
    const bool turnsFirst = second.form == Form::Box || (first.form != Form::Box && !isConstantShape(second));
    Operand& turned = turnsFirst ? first : second;
    const std::string from = frameName(turned);
    const std::string to = frameName(turnsFirst ? second : first);
    if (from == to || from.empty() || to.empty()) {
        return;
    }
    const auto* source = std::ranges::find(systems, from, &System::name);
    const auto* goal = std::ranges::find(systems, to, &System::name);
    if (source == systems.end() || goal == systems.end()) {
        refuse(fmt::format("a conversion from {} to {}", from, to), position);
    }
    for (const std::array<std::string_view, 2>& functions : {source->toIcrs, goal->fromIcrs}) {
        for (std::size_t at = 0; !functions[0].empty() && at + 1 < turned.parts.size(); at += 2) {
            const std::vector<Expression> vertex{turned.parts[at], turned.parts[at + 1]};
            turned.parts[at] = Expression::call(std::string(functions[0]), vertex).at(position);
            turned.parts[at + 1] = Expression::call(std::string(functions[1]), vertex).at(position);
        }
    }
}

Expression separationOfCentres(const Operand& first, const Operand& second) {
    return Expression::call("separation", {first.parts[0], first.parts[1], second.parts[0], second.parts[1]});
}

std::vector<double> verticesOf(const Operand& polygon, std::size_t position) {
    std::vector<double> numbers;
    for (const Expression& part : polygon.parts) {
        const std::optional<Value> value = constantValue(part);
        if (!value) {
            refuse("a POLYGON whose vertices differ from row to row", position);
        }
        numbers.push_back(toDouble(*value));
    }
    return numbers;
}

std::vector<Vector3> cornersOf(std::span<const double> numbers) {
    std::vector<Vector3> corners;
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        corners.push_back(unitVector({numbers[at], numbers[at + 1]}));
    }
    return corners;
}

Expression holdsPoint(const Operand& shape, const Operand& point, std::size_t position) {
    const auto isWithin = [&](const Expression& radius) {
        return Expression::call("<=", {separationOfCentres(point, shape).at(position), radius});
    };
    switch (shape.form) {
    case Form::Circle:
        return isWithin(shape.parts[2]);
    case Form::Box: {
        std::vector<Expression> arguments = point.parts;
        arguments.insert(arguments.end(), shape.parts.begin(), shape.parts.end());
        // The cone around it is what an index and a cross-match know.
        return Expression::call("and", {isWithin(filledIn("(abs(c) + abs(d)) * 0.501", shape.parts, position)),
                                        Expression::call("in_sky_box", arguments).at(position)});
    }
    case Form::Polygon:
        return Expression::call("in_sky_polygon",
                                {point.parts[0], point.parts[1], Expression::list(verticesOf(shape, position))});
    default:
        return isWithin(Expression::literal(0.0));
    }
}

} // namespace

Expression Operand::stored() const {
    return form == Form::Scalar ? parts[0] : Expression::call("array", parts).at(parts[0].position());
}

std::string_view Operand::formName() const {
    return std::array{"value", "POINT", "CIRCLE", "BOX", "POLYGON"}.at(static_cast<std::size_t>(form));
}

Operand shapeOf(std::vector<Expression> numbers, std::size_t position) {
    const std::size_t count = numbers.size();
    if (count != 2 && count != 3 && (count < 6 || count % 2 != 0)) {
        throw ExpressionError(
            "a shape is needed here: a point has two numbers, a circle three, and a polygon at least three pairs",
            position);
    }
    return {count == 2 ? Form::Point : count == 3 ? Form::Circle : Form::Polygon, std::move(numbers)};
}

RegionText readRegion(std::string_view text, std::size_t position) {
    std::vector<std::string> words;
    std::vector<double> numbers;
    std::istringstream stream(uppered(text));
    for (std::string word; stream >> word;) {
        if (const std::optional<double> number = numberIn<double>(word)) {
            numbers.push_back(*number);
        } else if (words.push_back(word); !numbers.empty()) {
            numbers.clear();
            break;
        }
    }
    words.resize(std::max<std::size_t>(words.size(), 2));
    if (words[0].starts_with("UNION") || words[0].starts_with("INTERSECTION") || words[0].starts_with("NOT")) {
        refuse("a REGION that is a union, an intersection or a complement; use OR, AND and NOT", position);
    }

    const bool isCartesian = words[1] == "CARTESIAN";
    const bool isOlder = words[0] == "CIRCLE" && (isCartesian || words[1] == "J2000");
    if (isOlder && isCartesian && numbers.size() == 4 && length({numbers[0], numbers[1], numbers[2]}) > 0) {
        const SkyPosition centre = skyPosition({numbers[0], numbers[1], numbers[2]});
        numbers = {centre.longitude, centre.latitude, numbers[3]};
    } else if (isCartesian) {
        numbers.clear();
    }
    const std::size_t count = numbers.size();
    const Form form = words[0] == "POSITION" && count == 2                    ? Form::Point
                      : words[0] == "CIRCLE" && count == 3                    ? Form::Circle
                      : words[0] == "BOX" && count == 4                       ? Form::Box
                      : words[0] == "POLYGON" && count >= 6 && count % 2 == 0 ? Form::Polygon
                                                                              : Form::Scalar;
    if (form == Form::Scalar) {
        throw ExpressionError(
            "a REGION reads like 'CIRCLE ICRS ra dec radius', 'CIRCLE CARTESIAN x y z radius', 'BOX ICRS ra dec "
            "width height', 'POLYGON ICRS ra1 dec1 …' or 'POSITION ICRS ra dec'",
            position);
    }
    numbers.back() /= isOlder ? 60 : 1;
    RegionText region{{form, {}, isOlder ? "ICRS" : words[1]}, isOlder};
    std::ranges::transform(numbers, std::back_inserter(region.shape.parts),
                           [=](double number) { return Expression::literal(number).at(position); });
    return region;
}

Cap capAround(Operand shape, std::size_t position) {
    if (shape.form == Form::Box) {
        shape = {Form::Circle,
                 {shape.parts[0], shape.parts[1], filledIn("(abs(c) + abs(d)) * 0.501", shape.parts, position)},
                 shape.system};
    }
    Operand anywhere{Form::Point, {Expression::named("ra"), Expression::named("dec")}, "ICRS"};
    alignSystems(shape, anywhere, position);
    std::vector<double> numbers = verticesOf(shape, position);
    const double radius = shape.form == Form::Circle ? numbers[2] * degree : 0;
    numbers.resize(numbers.size() / 2 * 2);

    const std::vector<Vector3> corners = cornersOf(numbers);
    Cap cap{normalised(std::accumulate(corners.begin(), corners.end(), Vector3())), radius};
    for (const Vector3& corner : corners) {
        cap.radius = std::max(angleBetween(cap.centre, corner), cap.radius);
    }
    // Only a cap within a hemisphere holds the edges between its points too.
    return cap.radius < std::numbers::pi / 2 || shape.form == Form::Circle ? cap : Cap();
}

Expression contains(Operand inner, Operand outer, std::size_t position) {
    alignSystems(inner, outer, position);
    if (inner.form == Form::Point) {
        return holdsPoint(outer, inner, position).at(position);
    }
    if (inner.form != Form::Circle || (outer.form != Form::Circle && outer.form != Form::Point)) {
        refuse(fmt::format("CONTAINS of a {} in a {}", inner.formName(), outer.formName()), position);
    }
    const Expression reach = outer.form == Form::Circle ? outer.parts[2] : Expression::literal(0.0);
    return Expression::call("<=", {separationOfCentres(inner, outer).at(position),
                                   Expression::call("-", {reach, inner.parts[2]}).at(position)});
}

Expression intersects(Operand first, Operand second, std::size_t position) {
    if (first.form == Form::Point || second.form == Form::Point) {
        return first.form == Form::Point ? contains(first, second, position) : contains(second, first, position);
    }
    if (first.form != Form::Circle || second.form != Form::Circle) {
        refuse(fmt::format("INTERSECTS of a {} and a {}", first.formName(), second.formName()), position);
    }
    alignSystems(first, second, position);
    return Expression::call("<=", {separationOfCentres(first, second).at(position),
                                   Expression::call("+", {first.parts[2], second.parts[2]}).at(position)});
}

Expression distanceBetween(Operand first, Operand second, std::size_t position) {
    if (first.form != Form::Point || second.form != Form::Point) {
        refuse("DISTANCE between shapes that are not points", position);
    }
    alignSystems(first, second, position);
    return separationOfCentres(first, second).at(position);
}

double signedArea(std::span<const double> vertices) {
    const std::vector<Vector3> corners = cornersOf(vertices);
    double area = 0;
    for (std::size_t at = 2; at < corners.size(); ++at) {
        const Vector3& a = corners[0];
        const Vector3& b = corners[at - 1];
        const Vector3& c = corners[at];
        area += 2 * std::atan2(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return std::remainder(area, 4 * std::numbers::pi);
}

Expression areaOf(const Operand& shape, std::size_t position) {
    switch (shape.form) {
    case Form::Circle:
        return filledIn("4 * pi() * degrees(sin(radians(min(c, 180) / 2)))^2", shape.parts, position);
    case Form::Box:
        return filledIn("degrees(degrees(4 * asin(sin(radians(c / 2)) * sin(radians(d / 2)))))", shape.parts, position);
    case Form::Polygon:
        return Expression::literal(std::abs(signedArea(verticesOf(shape, position))) / (degree * degree));
    default:
        return Expression::literal(0.0);
    }
}

Operand centroidOf(const Operand& shape, std::size_t position) {
    if (shape.form != Form::Polygon) {
        return {Form::Point, {shape.parts[0], shape.parts[1]}, shape.system};
    }
    // By Stokes's theorem, the sum of all directions inside is that of the edges' normals, each times its length.
    const std::vector<double> vertices = verticesOf(shape, position);
    const std::vector<Vector3> corners = cornersOf(vertices);
    Vector3 sum;
    for (std::size_t at = 0; at < corners.size(); ++at) {
        const Vector3& next = corners[(at + 1) % corners.size()];
        if (const Vector3 normal = cross(corners[at], next - corners[at]); length(normal) > 0) {
            sum = sum + angleBetween(corners[at], next) * normalised(normal);
        }
    }
    const SkyPosition centre = skyPosition(signedArea(vertices) * sum);
    return {Form::Point, {Expression::literal(centre.longitude), Expression::literal(centre.latitude)}, shape.system};
}

std::optional<Value> constantValue(const Expression& expression) {
    return symbolsIn({&expression, 1}).empty() ? compile(expression, TableInfo())->constant : std::nullopt;
}

} // namespace milliard::adql
