#include "core/learn/centres/coreset.h"
#include "core/learn/centres/lloyd.h"
#include "core/learn/jobs.h"
#include "core/learn/methods.h"
#include "core/learn/tiles/tile_kernels.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace milliard::learn {
namespace {

class LikeliestGaussian : public Model {
public:
    explicit LikeliestGaussian(std::vector<Gaussian> gaussians) : m_gaussians(std::move(gaussians)) {}

    void label(Points points, std::span<Label> labels, std::span<float> probabilities) const override {
        const TiledPoints tiled(points);
        std::vector<Strip<double>> shares(m_gaussians.size());
        for (std::size_t number = 0; number < tiled.tiles(); ++number) {
            const PointTile tile = tiled.tile(number);
            shareOut(tile, m_gaussians, shares);
            Strip<Label> likeliest{};
            Strip<double> highest{};
            for (std::size_t index = 0; index < shares.size(); ++index) {
                for (std::size_t row = 0; row < tileRows; ++row) {
                    likeliest[row] = shares[index][row] > highest[row] ? static_cast<Label>(index) : likeliest[row];
                    highest[row] = std::max(highest[row], shares[index][row]);
                }
            }
            std::copy_n(likeliest.begin(), tile.size, &labels[number * tileRows]);
            std::copy_n(highest.begin(), tile.size, &probabilities[number * tileRows]);
        }
    }

private:
    std::vector<Gaussian> m_gaussians;
};

struct Mixture {
    std::vector<Gaussian> gaussians;
    /// The mean logarithm, but for a constant, before the last step.
    double likelihood = -HUGE_VAL;
};

/// What is added to each variance, so that a Gaussian on equal points keeps a width. It is scikit-learn's for points
/// that are scaled by their quartiles, and less for those that spread less.
Eigen::VectorXd varianceFloors(Points points) {
    const std::size_t count = std::min<std::size_t>(points.size(), 4096);
    Eigen::VectorXd floors(points.dimensions);
    std::vector<double> values(count);
    for (Eigen::Index axis = 0; axis < floors.size(); ++axis) {
        for (std::size_t index = 0; index < count; ++index) {
            values[index] = points[index * points.size() / count][axis];
        }
        std::ranges::sort(values);
        const double spread = values[count * 3 / 4] - values[count / 4];
        floors[axis] = 1e-6 * (spread > 0 ? std::min(1.0, spread * spread) : 1);
    }
    return floors;
}

/// So narrow that each point belongs wholly to the nearest.
std::vector<Gaussian> spikesAt(Points centres) {
    std::vector<double> whitening;
    for (std::size_t axis = 0; axis < centres.dimensions; ++axis) {
        whitening.insert(whitening.end(), axis, 0);
        whitening.push_back(1e50);
    }
    std::vector<Gaussian> spikes;
    spikes.reserve(centres.size());
    for (std::size_t centre = 0; centre < centres.size(); ++centre) {
        spikes.push_back({{centres[centre], centres[centre + 1]}, whitening});
    }
    return spikes;
}

/// The Gaussian that has these moments about the mean of the one `before`, among points of `totalWeight`.
Gaussian gaussianWith(const double* moments, const Gaussian& before, double totalWeight,
                      const Eigen::VectorXd& floors) {
    const Eigen::Index dimensions = floors.size();
    const double weight = *moments++;
    Gaussian gaussian{before.mean, {}, std::log(weight / totalWeight)};
    Eigen::VectorXd shift(dimensions);
    Eigen::VectorXd squares(dimensions);
    Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(dimensions, dimensions);
    for (Eigen::Index axis = 0; axis < dimensions; ++axis) {
        shift[axis] = *moments++ / weight;
        gaussian.mean[axis] += shift[axis];
        squares[axis] = moments[axis] / weight;
        for (Eigen::Index other = 0; other <= axis; ++other) {
            covariance(axis, other) = *moments++ / weight - shift[axis] * shift[other];
        }
    }
    // Where points lie in a plane and far apart, the floors are lost in the rounding of the moments.
    Eigen::LLT<Eigen::MatrixXd> cholesky;
    Eigen::VectorXd widening = floors + 1e-14 * squares;
    do {
        covariance.diagonal() += widening;
        widening *= 10;
    } while (cholesky.compute(covariance).info() != Eigen::Success);

    const Eigen::MatrixXd whitening = cholesky.matrixL().solve(Eigen::MatrixXd::Identity(dimensions, dimensions));
    for (Eigen::Index axis = 0; axis < dimensions; ++axis) {
        for (Eigen::Index other = 0; other <= axis; ++other) {
            gaussian.whitening.push_back(whitening(axis, other));
        }
        gaussian.logPeak += std::log(whitening(axis, axis));
    }
    return gaussian;
}

struct ExpectationMaximisation {
    const TiledPoints& points;
    const Eigen::VectorXd& floors;
    /// It ends when a step changes the mean log-likelihood by less.
    double tolerance = 0;

    Mixture run(std::vector<Gaussian> start, const Executor& executor, const Progress& progress) const {
        constexpr int mostSteps = 100;
        Mixture mixture{std::move(start)};
        for (int step = 0; step < mostSteps; ++step) {
            progress.report(1 - std::pow(0.8, step));
            const double before = mixture.likelihood;
            mixture = stepFrom(mixture.gaussians, executor, progress);
            if (std::abs(mixture.likelihood - before) < tolerance) {
                break;
            }
        }
        return mixture;
    }

    /// Drops the Gaussians that have next to no share of any point.
    Mixture stepFrom(const std::vector<Gaussian>& gaussians, const Executor& executor, const Progress& progress) const {
        const std::size_t pitch = momentCount(points.dimensions());
        const auto addTile = [&](const PointTile& tile, std::span<double> sums) {
            const auto shares = std::make_unique_for_overwrite<Strip<double>[]>(gaussians.size());
            sums.back() += shareOut(tile, gaussians, {shares.get(), gaussians.size()});
            for (std::size_t index = 0; index < gaussians.size(); ++index) {
                addMoments(tile, gaussians[index], shares[index], &sums[index * pitch]);
            }
        };
        const std::vector<double> sums = points.sum(gaussians.size() * pitch + 1, executor, progress, addTile);

        double totalWeight = 0;
        for (std::size_t index = 0; index < gaussians.size(); ++index) {
            totalWeight += sums[index * pitch];
        }
        Mixture next{{}, sums.back() / totalWeight};
        for (std::size_t index = 0; index < gaussians.size(); ++index) {
            if (sums[index * pitch] > 1e-10) {
                next.gaussians.push_back(gaussianWith(&sums[index * pitch], gaussians[index], totalWeight, floors));
            }
        }
        return next;
    }
};

} // namespace

std::unique_ptr<Model> fitMixture(const Fitting& fitting, int clusters) {
    const auto wanted = static_cast<std::size_t>(clusters);
    const std::size_t dimensions = fitting.points.dimensions;
    const TiledPoints coreset = coresetOf(fitting.points, wanted, fitting.seed);
    const Eigen::VectorXd floors = varianceFloors(fitting.points);

    std::vector<Mixture> starts(std::clamp<std::size_t>(800 / (wanted * dimensions), 2, 8));
    const Executor alone(1, Executor::Threads::OfItsOwn);
    const auto tryStart = [&](std::size_t start, const Progress& progress) {
        Draws draws(fitting.seed, 1 + start);
        const Centres centres = Lloyd{coreset, wanted, 1e-4}.run({}, draws, alone, progress.part(0, 0.1));
        const ExpectationMaximisation rough{coreset, floors, 2e-4};
        starts[start] = rough.run(spikesAt({centres.coordinates, dimensions}), alone, progress.part(0.1, 1));
    };
    runJobs(starts.size(), fitting.executor, fitting.progress.part(0, 0.6), tryStart);
    std::vector<Gaussian> best = std::ranges::max_element(starts, {}, &Mixture::likelihood)->gaussians;

    const TiledPoints all(fitting.points);
    const ExpectationMaximisation polish{all, floors, all.size() == coreset.size() ? 1e-4 : 5e-4};
    return std::make_unique<LikeliestGaussian>(
        polish.run(std::move(best), fitting.executor, fitting.progress.part(0.6, 1)).gaussians);
}

} // namespace milliard::learn
