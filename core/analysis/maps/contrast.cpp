#include "core/analysis/maps/contrast.h"

#include <algorithm>
#include <cmath>

namespace milliard {

double contrastOf(Contrast contrast, double count, double background, double scale) {
    const double total = count + background;
    if (total == 0 || !(scale > 0) || std::isinf(scale)) {
        return NAN;
    }
    const double expected = scale * background;
    if (contrast != Contrast::Significance) {
        return contrast == Contrast::Difference ? count - expected : count / expected;
    }
    // The likelihood ratio of two Poisson counts: Li and Ma (1983), equation 17.
    const auto term = [total](double rows, double share) {
        return rows > 0 ? rows * std::log(rows / (total * share)) : 0;
    };
    const double logRatio = term(count, scale / (1 + scale)) + term(background, 1 / (1 + scale));
    return std::copysign(std::sqrt(2 * std::max(logRatio, 0.0)), count - expected);
}

} // namespace milliard
