#include "core/select/selection.h"

namespace milliard {
namespace {

/// Rebuilds `condition`, putting `change(region, itsCondition)` for each region that logic alone joins to it.
Expression mapRegions(const Expression& condition,
                      const std::function<Expression(const Region&, const Expression&)>& change) {
    if (const std::optional<Region> region = Region::recognise(condition)) {
        return change(*region, condition);
    }
    const bool isLogic = condition.isCallOf("and", 2) || condition.isCallOf("or", 2) || condition.isCallOf("not", 1) ||
                         condition.isCallOf("is true", 1);
    return isLogic ? condition.mapArguments([&](const Expression& part) { return mapRegions(part, change); })
                   : condition;
}

} // namespace

Expression Selection::membership() const {
    return Expression::call("is true", {m_condition});
}

Selection Selection::combined(Combine how, const Selection& other) const {
    if (how == Combine::Replace || (isBlank() && how != Combine::Subtract)) {
        return other;
    }
    if (how == Combine::Subtract) {
        // With nothing selected, people mean "all but these".
        return combined(Combine::Intersect, other.inverted());
    }
    return Selection(Expression::call(how == Combine::Add ? "or" : "and", {m_condition, other.m_condition}));
}

Selection Selection::inverted() const {
    if (m_condition.isCallOf("not", 1) && m_condition.arguments()[0].isCallOf("is true", 1)) {
        return Selection(m_condition.arguments()[0].arguments()[0]);
    }
    return Selection(Expression::call("not", {membership()}));
}

std::vector<Region> Selection::regions() const {
    std::vector<Region> found;
    mapRegions(m_condition, [&](const Region& region, const Expression& condition) {
        found.push_back(region);
        return condition;
    });
    return found;
}

Selection Selection::withRegion(std::size_t index, const Region& replacement) const {
    std::size_t seen = 0;
    return Selection(mapRegions(m_condition, [&](const Region&, const Expression& condition) {
        return seen++ == index ? replacement.condition() : condition;
    }));
}

} // namespace milliard
