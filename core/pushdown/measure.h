#pragma once

#include "core/pushdown/conversation.h"

namespace milliard::pushdown {

/// A statistic as aggregates of SQL, and the way back from their values.
class Measure {
public:
    /// Adds its outputs to `select`. A spread may take a statement of its own first.
    Measure(const Statistic& statistic, Conversation& talk, Select& select);

    /// Its values are whole numbers that a double may not hold.
    bool isExact() const { return m_exactType.has_value(); }
    bool hasMoments() const { return m_kind == Statistic::Kind::Tensor || m_kind == Statistic::Kind::Vector; }

    Value valueIn(const Row& row) const;
    JointMoments momentsIn(const Row& row) const;

private:
    void addMoments(const Statistic& statistic, const std::vector<Expression>& needs, Conversation& talk,
                    Select& select);
    double realIn(const Row& row) const;

    Statistic::Kind m_kind;
    std::optional<DataType> m_exactType;
    double m_share = 0.5;

    // Places among the outputs.
    std::size_t m_count = 0;
    std::size_t m_weight = 0;
    std::array<std::size_t, 2> m_values{};
    /// The sums of x·x, y·y and x·y, each less its pivot.
    std::optional<std::array<std::size_t, 3>> m_products;
    /// Of x, and then of y. They tell a spread of none from rounding.
    std::array<std::size_t, 4> m_extremes{};
    std::array<double, 2> m_pivots{};
};

} // namespace milliard::pushdown
