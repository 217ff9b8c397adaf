#pragma once

#include "core/binning/bins.h"
#include "core/expr/expression.h"

#include "core/binning/moments.h"
#include <optional>

namespace milliard {

struct Axis {
    Expression expression;
    Bins bins;
};

/// What a grid holds in each cell.
struct Statistic {
    enum class Kind : std::uint8_t {
        Count,
        Sum,
        Mean,
        Min,
        Max,
        Variance,
        Deviation,
        Covariance,
        Correlation,
        Median,
        Quantile,
        Mad,
        /// The count of rows that have both of two values, and their JointMoments. It has no spelling.
        Tensor,
        /// The same with only their means, which is quicker.
        Vector
    };

    Kind kind = Kind::Count;
    /// Two for covariance, correlation and a quantile, whose second is its share; else one. A count has none, or one
    /// whose values it counts.
    std::vector<Expression> arguments;
    std::optional<Expression> weight;

    /// Reads "count", "mean(x)" or "cov(x, y)". Throws ExpressionError.
    static Statistic parse(std::string_view text);
    static std::string_view nameOf(Kind kind);
    std::string text() const;

    /// It needs a cell's values in order, so no single pass gives it.
    bool isRanked() const { return kind >= Kind::Median && kind <= Kind::Mad; }
    bool isPlainCount() const { return kind == Kind::Count && arguments.empty() && !weight; }
};

struct GridRequest {
    std::vector<Axis> axes;
    std::vector<Statistic> statistics{Statistic()};
};

struct GridLayer {
    /// First axis slowest. A cell without values is NaN, except that a count is 0.
    std::vector<double> values;
    /// The same cells without rounding, for the sums and extremes of integers; otherwise empty.
    std::vector<Value> integers;
    /// Only for a tensor.
    std::vector<JointMoments> moments;
};

struct Grid {
    std::vector<Bins> axes;
    /// One for each statistic.
    std::vector<GridLayer> layers;

    /// These add up to the rows that were asked about. A row with any null axis value is null.
    std::int64_t inside = 0;
    std::int64_t outside = 0;
    std::int64_t null = 0;
};

} // namespace milliard
