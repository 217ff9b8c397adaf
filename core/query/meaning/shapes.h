#pragma once

#include "core/expr/expression.h"
#include "core/sky/sphere.h"

namespace milliard::adql {

/// A value of ADQL. Our expressions have no shapes, so one is kept as its numbers, which are in degrees.
struct Operand {
    enum class Form : std::uint8_t { Scalar, Point, Circle, Box, Polygon };

    static Operand of(Expression scalar) { return {Form::Scalar, {std::move(scalar)}}; }

    /// The scalar, or a shape's numbers as an array.
    Expression stored() const;
    std::string_view formName() const;

    Form form = Form::Scalar;
    std::vector<Expression> parts;
    /// As it was written; empty fits any other.
    std::string system;
};

// All throw ExpressionError, at `position`.

/// From the numbers that DALI writes it as. Four or five are none.
Operand shapeOf(std::vector<Expression> numbers, std::size_t position);

struct RegionText {
    Operand shape;
    /// It is in SkyQuery's form, whose radius is in arcminutes.
    bool isOlderForm = false;
};
RegionText readRegion(std::string_view text, std::size_t position);
/// In ICRS, and holds all of a constant shape.
Cap capAround(Operand shape, std::size_t position);

/// These give conditions.
Expression contains(Operand inner, Operand outer, std::size_t position);
Expression intersects(Operand first, Operand second, std::size_t position);

Expression distanceBetween(Operand first, Operand second, std::size_t position);
Expression areaOf(const Operand& shape, std::size_t position);
Operand centroidOf(const Operand& shape, std::size_t position);

/// Of the smaller part of the sky that pairs of numbers outline, in steradians. It is negative if they run around that
/// anticlockwise, as the sky is seen from within.
double signedArea(std::span<const double> vertices);

/// Nothing if it uses a column.
std::optional<Value> constantValue(const Expression& expression);

} // namespace milliard::adql
