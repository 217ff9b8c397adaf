#pragma once

#include "core/select/region.h"

namespace milliard {

enum class Combine : std::uint8_t { Replace, Add, Subtract, Intersect };

/// A recipe for a set of rows: those where its condition is true. Regions, ranges and predicates are all parts of
/// that one expression, so a selection can be shown, edited and sent to any engine as text.
class Selection {
public:
    /// Holds no rows.
    Selection() : m_condition(Expression::literal(false)) {}
    explicit Selection(Expression condition) : m_condition(std::move(condition)) {}
    explicit Selection(const Region& region) : m_condition(region.condition()) {}

    const Expression& condition() const { return m_condition; }

    /// True or false for every row, never null: what the selection's name stands for in other expressions.
    Expression membership() const;

    /// Nothing has been selected. Other selections may hold no rows too.
    bool isBlank() const { return *this == Selection(); }

    Selection combined(Combine how, const Selection& other) const;
    /// The set complement, which holds the rows where the condition is null too.
    Selection inverted() const;

    /// The regions that it is built from, in the order of its text.
    std::vector<Region> regions() const;
    Selection withRegion(std::size_t index, const Region& replacement) const;

    bool operator==(const Selection&) const = default;

private:
    Expression m_condition;
};

} // namespace milliard
