#include "core/learn/centres/coreset.h"
#include "core/learn/centres/lloyd.h"
#include "core/learn/jobs.h"
#include "core/learn/methods.h"
#include "core/learn/tiles/tile_kernels.h"

#include <algorithm>

namespace milliard::learn {
namespace {

class NearestCentre : public Model {
public:
    explicit NearestCentre(std::vector<float> centres) : m_centres(std::move(centres)) {}

    void label(Points points, std::span<Label> labels, std::span<float> probabilities) const override {
        const TiledPoints tiled(points);
        for (std::size_t number = 0; number < tiled.tiles(); ++number) {
            const PointTile tile = tiled.tile(number);
            Strip<Label> nearest;
            Strip<float> squares;
            findNearest(tile, {m_centres, points.dimensions}, nearest, squares);
            std::copy_n(nearest.begin(), tile.size, &labels[number * tileRows]);
        }
        std::fill_n(probabilities.begin(), tiled.size(), 1.0F);
    }

private:
    std::vector<float> m_centres;
};

} // namespace

std::unique_ptr<Model> fitKMeans(const Fitting& fitting, int clusters) {
    const auto wanted = static_cast<std::size_t>(clusters);
    const TiledPoints coreset = coresetOf(fitting.points, wanted, fitting.seed);

    // With many clusters the luck of the seeds evens out.
    std::vector<Centres> starts(std::clamp<std::size_t>(400 / wanted, 2, 16));
    const Executor alone(1, Executor::Threads::OfItsOwn);
    const auto tryStart = [&](std::size_t start, const Progress& progress) {
        Draws draws(fitting.seed, 1 + start);
        starts[start] = Lloyd{coreset, wanted, 1e-5}.run({}, draws, alone, progress);
    };
    runJobs(starts.size(), fitting.executor, fitting.progress.part(0, 0.5), tryStart);

    const TiledPoints all(fitting.points);
    const Lloyd polish{all, wanted, all.size() == coreset.size() ? 0 : 5e-5};
    Draws draws(fitting.seed, 1 + starts.size());
    Centres best = polish.run(std::ranges::min_element(starts, {}, &Centres::inertia)->coordinates, draws,
                              fitting.executor, fitting.progress.part(0.5, 1));
    return std::make_unique<NearestCentre>(std::move(best.coordinates));
}

} // namespace milliard::learn
