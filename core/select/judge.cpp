#include "core/select/judge.h"

#include "core/expr/compile.h"
#include "core/geometry/polygon.h"
#include "core/select/region.h"
#include "core/sky/healpix.h"
#include "core/sky/sky_polygon.h"

namespace milliard {
namespace {

using Test = Judge::Test;
using Extents = std::span<const Extent>;

Verdict anything(Extents /*extents*/) {
    return {};
}

Verdict negated(Verdict a) {
    return {a.mayBeFalse, a.mayBeTrue, a.mayBeNull};
}

Verdict both(Verdict a, Verdict b) {
    return {a.mayBeTrue && b.mayBeTrue, a.mayBeFalse || b.mayBeFalse,
            (a.mayBeNull && (b.mayBeTrue || b.mayBeNull)) || (b.mayBeNull && a.mayBeTrue)};
}

/// An expression whose extent is known.
struct Subject {
    std::size_t slot = 0;
    bool isFloat32 = false;
    /// The extent is that of a log axis, which has minus infinity where the logarithm has null.
    bool isClampedLog = false;

    Extent in(Extents extents) const {
        const Extent& extent = extents[slot];
        return {extent.values, extent.mayBeNull || (isClampedLog && extent.values.low == -HUGE_VAL)};
    }
};

class TestMaker {
public:
    TestMaker(const TableInfo& table, const Judge::SlotFinder& slotOf) : m_table(table), m_slotOf(slotOf) {}

    Test make(const Expression& condition) {
        // A verdict is asked for thousands of times, so a huge condition is judged only in part.
        constexpr int mostParts = 256;
        if (++m_parts > mostParts) {
            return anything;
        }
        const std::vector<Expression>& parts = condition.arguments();
        const std::string& name = condition.name();
        if (condition.isCallOf("and", 2)) {
            return [a = make(parts[0]), b = make(parts[1])](Extents e) { return both(a(e), b(e)); };
        }
        if (condition.isCallOf("or", 2)) {
            return [a = make(parts[0]), b = make(parts[1])](Extents e) {
                return negated(both(negated(a(e)), negated(b(e))));
            };
        }
        if (condition.isCallOf("not", 1)) {
            return [a = make(parts[0])](Extents e) { return negated(a(e)); };
        }
        if (condition.isCallOf("is true", 1)) {
            return [a = make(parts[0])](Extents e) {
                const Verdict verdict = a(e);
                return Verdict{verdict.mayBeTrue, !verdict.isAlwaysTrue(), false};
            };
        }
        if (condition.isCallOf("is null", 1)) {
            return nullTest(parts[0]);
        }
        const std::optional<Region> region = Region::recognise(condition);
        if (const std::optional<Test> test = region && region->isOnSky() ? skyTest(*region, parts) : std::nullopt) {
            return *test;
        }
        if (condition.isCallOf("from", 3)) {
            return between(parts[0], parts[1], parts[2]);
        }
        if (parts.size() == 2 && name == "=") {
            return between(parts[0], parts[1], parts[1]);
        }
        if (parts.size() == 2 && (name == "<" || name == "<=" || name == ">" || name == ">=")) {
            return name[0] == '<' ? below(parts[0], parts[1]) : below(parts[1], parts[0]);
        }
        return region && !region->isOnSky() ? regionTest(*region, parts) : anything;
    }

private:
    std::optional<Subject> subjectOf(const Expression& expression) const {
        const StepPtr step = compile(expression, m_table);
        if (step->constant || !step->isScalar() || step->type == DataType::String) {
            return std::nullopt;
        }
        if (const std::optional<std::size_t> slot = m_slotOf(step)) {
            return Subject{*slot, step->type == DataType::Float32};
        }
        if (expression.isCallOf("log10", 1)) {
            if (const auto slot = m_slotOf(compile(clampedLog(expression.arguments()[0]), m_table))) {
                return Subject{.slot = *slot, .isClampedLog = true};
            }
        }
        return std::nullopt;
    }

    /// NaN unless it is a constant number.
    double constantOf(const Expression& expression) const {
        return toDouble(compile(expression, m_table)->constant.value_or(Value()));
    }

    /// For < and <= alike. Extents are rounded to doubles, so a value that equals the constant decides nothing.
    Test below(const Expression& left, const Expression& right) const {
        const bool isReversed = std::isnan(constantOf(right));
        const double constant = constantOf(isReversed ? left : right);
        const std::optional<Subject> subject =
            std::isnan(constant) ? std::nullopt : subjectOf(isReversed ? right : left);
        if (!subject) {
            return anything;
        }
        const double limit = subject->isFloat32 ? static_cast<float>(constant) : constant;
        return [subject = *subject, limit, isReversed](Extents extents) {
            const auto [values, mayBeNull] = subject.in(extents);
            const Verdict verdict{!values.isEmpty() && values.low <= limit, !values.isEmpty() && values.high >= limit,
                                  mayBeNull};
            return isReversed ? negated(verdict) : verdict;
        };
    }

    Test between(const Expression& value, const Expression& low, const Expression& high) const {
        return [a = below(low, value), b = below(value, high)](Extents e) { return both(a(e), b(e)); };
    }

    Test nullTest(const Expression& value) const {
        const std::optional<Subject> subject = subjectOf(value);
        if (!subject) {
            return anything;
        }
        return [subject = *subject](Extents extents) {
            return Verdict{subject.in(extents).mayBeNull, !subject.in(extents).values.isEmpty(), false};
        };
    }

    /// For a polygon or an ellipse; boxes and ranges are made of comparisons.
    Test regionTest(const Region& region, const std::vector<Expression>& arguments) const {
        const std::optional<Subject> x = subjectOf(region.x());
        const std::optional<Subject> y = subjectOf(region.y());
        if (!x && !y) {
            return anything;
        }
        std::function<Polygon::Coverage(const Box&)> cover;
        if (region.shape() == Region::Shape::Polygon) {
            cover = std::bind_front(&Polygon::coverageOf, std::make_shared<const Polygon>(region.outline()));
        } else if (const Point radii{constantOf(arguments[4]), constantOf(arguments[5])};
                   radii.x != 0 && radii.y != 0) {
            cover =
                std::bind_front(coverageOfEllipse, Point{constantOf(arguments[2]), constantOf(arguments[3])}, radii);
        } else {
            return anything;
        }
        return [x, y, cover](Extents extents) {
            constexpr Extent unknown{{-HUGE_VAL, HUGE_VAL}, true};
            const Extent across = x ? x->in(extents) : unknown;
            const Extent upwards = y ? y->in(extents) : unknown;
            const bool hasPoints = !across.values.isEmpty() && !upwards.values.isEmpty();
            const Polygon::Coverage coverage = hasPoints ? cover({across.values, upwards.values}) : Polygon::Coverage();
            return Verdict{coverage.mayBeInside, coverage.mayBeOutside, across.mayBeNull || upwards.mayBeNull};
        };
    }

    /// From where the rows lie on HEALPix's sheet, which is what a sky view bins.
    std::optional<Test> skyTest(const Region& region, const std::vector<Expression>& arguments) const {
        const std::optional<Subject> x = subjectOf(Expression::call("healpix_x", {region.x(), region.y()}));
        const std::optional<Subject> y = subjectOf(Expression::call("healpix_y", {region.x(), region.y()}));
        if (!x || !y) {
            return std::nullopt;
        }
        std::function<Polygon::Coverage(const Cap&)> cover;
        if (region.shape() == Region::Shape::SkyPolygon) {
            cover =
                std::bind_front(&SkyPolygon::coverageOf, std::make_shared<const SkyPolygon>(onSky(region.outline())));
        } else {
            const std::vector<Expression>& angles = arguments[0].arguments();
            cover = [centre = unitVector({constantOf(angles[2]), constantOf(angles[3])}),
                     radius = constantOf(arguments[1]) * degree](const Cap& cap) {
                const double distance = angleBetween(centre, cap.centre);
                return Polygon::Coverage{distance - cap.radius <= radius, distance + cap.radius >= radius};
            };
        }
        return [x = *x, y = *y, cover](Extents extents) {
            Verdict verdict{false, false, x.in(extents).mayBeNull || y.in(extents).mayBeNull};
            for (const Cap& cap : healpix::capsOver({x.in(extents).values, y.in(extents).values})) {
                const Polygon::Coverage coverage = cover(cap);
                verdict.mayBeTrue |= coverage.mayBeInside;
                verdict.mayBeFalse |= coverage.mayBeOutside;
            }
            return verdict;
        };
    }

    /// With the very operations of in_ellipse. Rounding keeps order, so the extremes need no margin.
    static Polygon::Coverage coverageOfEllipse(Point centre, Point radii, const Box& box) {
        const auto squares = [](Interval range, double middle, double radius) {
            const auto at = [&](double value) { return (value - middle) / radius * ((value - middle) / radius); };
            return Interval{at(std::clamp(middle, range.low, range.high)), std::max(at(range.low), at(range.high))};
        };
        const Interval x = squares(box.x, centre.x, radii.x);
        const Interval y = squares(box.y, centre.y, radii.y);
        return {x.low + y.low <= 1, x.high + y.high > 1};
    }

    const TableInfo& m_table;
    const Judge::SlotFinder& m_slotOf;
    int m_parts = 0;
};

} // namespace

Judge::Judge(const Expression& condition, const TableInfo& table, const SlotFinder& slotOf) {
    const SlotFinder noting = [&](const StepPtr& subject) {
        const std::optional<std::size_t> slot = slotOf(subject);
        m_isBlind &= !slot;
        return slot;
    };
    m_test = TestMaker(table, noting).make(condition);
}

} // namespace milliard
