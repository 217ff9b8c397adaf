#pragma once

#include <algorithm>
#include <cmath>

namespace milliard {

/// The mean and the spread of weighted values. Both are kept about the running mean, so a large offset does no harm.
struct Moments {
    double weight = 0;
    double mean = 0;
    /// The weighted sum of squared distances from the mean.
    double scatter = 0;

    void add(double value, double valueWeight) { merge({valueWeight, value, 0}); }

    /// About the joint mean, each part's scatter grows by its weight times the square of how far its mean moved.
    /// The two growths sum to step² · w₁w₂ / (w₁ + w₂).
    void merge(const Moments& other) {
        if (other.weight == 0) {
            return;
        }
        const double step = other.mean - mean;
        const double share = other.weight / (weight + other.weight);
        scatter += other.scatter + step * (step * share * weight);
        mean = std::isfinite(step) ? mean + step * share : mean + other.mean;
        weight += other.weight;
    }

    /// The population's; NaN without values.
    double variance() const { return scatter / weight; }
};

/// The same for pairs of values.
struct JointMoments {
    Moments x;
    Moments y;
    double jointScatter = 0;

    void add(double xValue, double yValue, double weight) { merge({{weight, xValue, 0}, {weight, yValue, 0}, 0}); }

    void merge(const JointMoments& other) {
        if (other.x.weight == 0) {
            return;
        }
        const double share = other.x.weight / (x.weight + other.x.weight);
        jointScatter += other.jointScatter + (other.x.mean - x.mean) * ((other.y.mean - y.mean) * share * x.weight);
        x.merge(other.x);
        y.merge(other.y);
    }

    double covariance() const { return jointScatter / x.weight; }
    double correlation() const {
        return std::clamp(jointScatter / (std::sqrt(x.scatter) * std::sqrt(y.scatter)), -1.0, 1.0);
    }
};

} // namespace milliard
