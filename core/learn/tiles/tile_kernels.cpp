#include "core/learn/tiles/tile_kernels.h"

#include "core/learn/limits.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learn/tiles/tile_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "core/scan/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace milliard::learn::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr hn::RebindToSigned<decltype(floats)> labels;
constexpr std::size_t floatLanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

/// So many vectors go side by side, since each sum must wait for its last term.
constexpr std::size_t abreast = 4;

HWY_INLINE void measureFrom(const float* centre, const PointTile& tile, std::size_t first, Floats (&squares)[abreast]) {
    for (Floats& square : squares) {
        square = hn::Zero(floats);
    }
    for (const Strip<float>& strip : tile.coordinates) {
        const Floats coordinate = hn::Set(floats, *centre++);
        for (std::size_t vector = 0; vector < abreast; ++vector) {
            const Floats offset = hn::Sub(hn::Load(floats, &strip[first + vector * floatLanes]), coordinate);
            squares[vector] = hn::MulAdd(offset, offset, squares[vector]);
        }
    }
}

void findNearestInLanes(const PointTile& tile, Points centres, Strip<Label>& nearest, Strip<float>& squares) {
    const auto count = static_cast<Label>(centres.size());
    for (std::size_t first = 0; first < tile.size; first += abreast * floatLanes) {
        Floats least[abreast];
        hn::Vec<decltype(labels)> best[abreast];
        measureFrom(centres[0], tile, first, least);
        for (auto& label : best) {
            label = hn::Zero(labels);
        }
        for (Label centre = 1; centre < count; ++centre) {
            Floats measured[abreast];
            measureFrom(centres[centre], tile, first, measured);
            for (std::size_t vector = 0; vector < abreast; ++vector) {
                const auto isNearer = hn::RebindMask(labels, hn::Lt(measured[vector], least[vector]));
                best[vector] = hn::IfThenElse(isNearer, hn::Set(labels, centre), best[vector]);
                least[vector] = hn::Min(measured[vector], least[vector]);
            }
        }
        for (std::size_t vector = 0; vector < abreast; ++vector) {
            hn::Store(best[vector], labels, &nearest[first + vector * floatLanes]);
            hn::Store(least[vector], floats, &squares[first + vector * floatLanes]);
        }
    }
}

float approachInLanes(const PointTile& tile, const float* centre, Strip<float>& squares) {
    Floats sum = hn::Zero(floats);
    for (std::size_t first = 0; first < tileRows; first += abreast * floatLanes) {
        Floats measured[abreast];
        measureFrom(centre, tile, first, measured);
        for (std::size_t vector = 0; vector < abreast; ++vector) {
            const std::size_t row = first + vector * floatLanes;
            const Floats least = hn::Min(measured[vector], hn::Load(floats, &squares[row]));
            hn::Store(least, floats, &squares[row]);
            sum = hn::MulAdd(least, hn::Load(floats, &tile.weights[row]), sum);
        }
    }
    return hn::GetLane(hn::SumOfLanes(floats, sum));
}

std::size_t findWithinReachInLanes(const PointTile& tile, Points others, const Strip<float>& reaches,
                                   Strip<float>& squares) {
    const std::size_t count = others.size();
    for (std::size_t other = 0; other < count; ++other) {
        auto isNear = hn::FirstN(floats, 0);
        for (std::size_t first = 0; first < tile.size; first += abreast * floatLanes) {
            Floats measured[abreast];
            measureFrom(others[other], tile, first, measured);
            for (std::size_t vector = 0; vector < abreast; ++vector) {
                const std::size_t row = first + vector * floatLanes;
                hn::Store(measured[vector], floats, &squares[row]);
                isNear = hn::Or(isNear, hn::Lt(measured[vector], hn::Load(floats, &reaches[row])));
            }
        }
        if (!hn::AllFalse(floats, isNear)) {
            return other;
        }
    }
    return count;
}

HWY_INLINE void subtractMean(const PointTile& tile, const Gaussian& gaussian, Strip<double>* offsets) {
    for (std::size_t axis = 0; axis < tile.coordinates.size(); ++axis) {
        const Doubles mean = splat(gaussian.mean[axis]);
        const float* coordinates = tile.coordinates[axis].data();
        for (std::size_t row = 0; row < tileRows; row += lanes) {
            hn::Store(hn::Sub(load(coordinates + row), mean), doubles, &offsets[axis][row]);
        }
    }
}

HWY_INLINE void findLogDensities(const PointTile& tile, const Gaussian& gaussian, Strip<double>& logarithms) {
    Strip<double> offsets[limits::features];
    subtractMean(tile, gaussian, offsets);
    for (std::size_t first = 0; first < tileRows; first += abreast * lanes) {
        Doubles squares[abreast] = {splat(0), splat(0), splat(0), splat(0)};
        const double* entry = gaussian.whitening.data();
        for (std::size_t axis = 0; axis < tile.coordinates.size(); ++axis) {
            Doubles white[abreast] = {splat(0), splat(0), splat(0), splat(0)};
            for (std::size_t other = 0; other <= axis; ++other) {
                const Doubles factor = splat(*entry++);
                for (std::size_t vector = 0; vector < abreast; ++vector) {
                    white[vector] = hn::MulAdd(factor, load(&offsets[other][first + vector * lanes]), white[vector]);
                }
            }
            for (std::size_t vector = 0; vector < abreast; ++vector) {
                squares[vector] = hn::MulAdd(white[vector], white[vector], squares[vector]);
            }
        }
        for (std::size_t vector = 0; vector < abreast; ++vector) {
            hn::Store(hn::MulAdd(squares[vector], splat(-0.5), splat(gaussian.logPeak)), doubles,
                      &logarithms[first + vector * lanes]);
        }
    }
}

double shareOutInLanes(const PointTile& tile, std::span<const Gaussian> gaussians, std::span<Strip<double>> shares) {
    for (std::size_t index = 0; index < gaussians.size(); ++index) {
        findLogDensities(tile, gaussians[index], shares[index]);
    }
    // Smaller shares are none: they would make slow subnormals, and let a far outlier widen every Gaussian.
    const Doubles leastLogarithm = splat(-50);
    Doubles likelihood = splat(0);
    for (std::size_t row = 0; row < tileRows; row += lanes) {
        Doubles highest = splat(-HUGE_VAL);
        for (const Strip<double>& strip : shares) {
            highest = hn::Max(highest, load(&strip[row]));
        }
        Doubles total = splat(0);
        for (Strip<double>& strip : shares) {
            const Doubles logarithm = hn::Max(hn::Sub(load(&strip[row]), highest), leastLogarithm);
            const Doubles density = hn::IfThenElseZero(hn::Gt(logarithm, leastLogarithm), hn::Exp(doubles, logarithm));
            hn::Store(density, doubles, &strip[row]);
            total = hn::Add(total, density);
        }
        const Doubles perTotal = hn::Div(splat(1), total);
        for (Strip<double>& strip : shares) {
            hn::Store(hn::Mul(load(&strip[row]), perTotal), doubles, &strip[row]);
        }
        likelihood = hn::MulAdd(hn::Add(highest, hn::Log(doubles, total)), load(&tile.weights[row]), likelihood);
    }
    return hn::GetLane(hn::SumOfLanes(doubles, likelihood));
}

HWY_INLINE double dot(const Strip<double>& left, const Strip<double>& right) {
    Doubles sums[abreast] = {splat(0), splat(0), splat(0), splat(0)};
    for (std::size_t first = 0; first < tileRows; first += abreast * lanes) {
        for (std::size_t vector = 0; vector < abreast; ++vector) {
            const std::size_t row = first + vector * lanes;
            sums[vector] = hn::MulAdd(load(&left[row]), load(&right[row]), sums[vector]);
        }
    }
    return hn::GetLane(hn::SumOfLanes(doubles, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]))));
}

void addMomentsInLanes(const PointTile& tile, const Gaussian& gaussian, const Strip<double>& shares, double* moments) {
    Strip<double> offsets[limits::features + 1];
    offsets[0].fill(1);
    subtractMean(tile, gaussian, offsets + 1);
    Strip<double> weights;
    for (std::size_t row = 0; row < tileRows; row += lanes) {
        hn::Store(hn::Mul(load(&shares[row]), load(&tile.weights[row])), doubles, &weights[row]);
    }
    for (std::size_t axis = 0; axis <= tile.coordinates.size(); ++axis) {
        Strip<double> weighted;
        for (std::size_t row = 0; row < tileRows; row += lanes) {
            hn::Store(hn::Mul(load(&weights[row]), load(&offsets[axis][row])), doubles, &weighted[row]);
        }
        for (std::size_t other = 0; other <= axis; ++other) {
            *moments++ += dot(weighted, offsets[other]);
        }
    }
}

} // namespace milliard::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace milliard::learn {

HWY_EXPORT(findNearestInLanes);
HWY_EXPORT(approachInLanes);
HWY_EXPORT(findWithinReachInLanes);
HWY_EXPORT(shareOutInLanes);
HWY_EXPORT(addMomentsInLanes);

void findNearest(const PointTile& tile, Points centres, Strip<Label>& nearest, Strip<float>& squares) {
    HWY_DYNAMIC_DISPATCH(findNearestInLanes)(tile, centres, nearest, squares);
}

float approach(const PointTile& tile, const float* centre, Strip<float>& squares) {
    return HWY_DYNAMIC_DISPATCH(approachInLanes)(tile, centre, squares);
}

std::size_t findWithinReach(const PointTile& tile, Points others, const Strip<float>& reaches, Strip<float>& squares) {
    return HWY_DYNAMIC_DISPATCH(findWithinReachInLanes)(tile, others, reaches, squares);
}

double shareOut(const PointTile& tile, std::span<const Gaussian> gaussians, std::span<Strip<double>> shares) {
    return HWY_DYNAMIC_DISPATCH(shareOutInLanes)(tile, gaussians, shares);
}

void addMoments(const PointTile& tile, const Gaussian& gaussian, const Strip<double>& shares, double* moments) {
    HWY_DYNAMIC_DISPATCH(addMomentsInLanes)(tile, gaussian, shares, moments);
}

} // namespace milliard::learn
#endif
