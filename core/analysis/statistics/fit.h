#pragma once

#include "core/analysis/resources.h"
#include "core/expr/expression.h"

namespace milliard {

/// Least squares of a polynomial in x, over the rows whose x and y are finite and whose error is positive.
struct FitRequest {
    Expression x;
    Expression y;
    /// Of y. A row's weight is one over its square.
    std::optional<Expression> error;
    int degree = 1;
};

struct Fit {
    std::int64_t rows = 0;
    /// Pearson's, with the same weights.
    double correlation = nullNumber;

    /// The constant first. Empty if x has too few different values.
    std::vector<double> coefficients;
    /// One standard deviation: from the rows' errors, or without them from the scatter about the curve.
    std::vector<double> errors;
    /// The weighted sum of squared residuals.
    double chiSquared = nullNumber;

    /// The same curve in (x - centre) / scale, where no digits cancel, and its covariance matrix.
    double centre = 0;
    double scale = 1;
    std::vector<double> scaled;
    std::vector<double> covariance;

    double valueAt(double x) const;
    double errorAt(double x) const;
    std::int64_t degreesOfFreedom() const { return rows - std::ssize(coefficients); }
};

Fit fitPolynomial(const FitRequest& request, const ChosenRows& rows, const Resources& resources,
                  const Progress& progress);

} // namespace milliard
