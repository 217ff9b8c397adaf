#include "core/demo/clusters.h"

#include "core/demo/bound_system.h"

#include <fmt/core.h>

#include <array>
#include <span>

namespace milliard::demo {
namespace {

struct Cluster {
    double share;
    Sighting sighting;
    /// Half the stars are seen within this many pc of the centre.
    double radius;
    double turnOff;
    double metallicity;
};

// The first few are near and fast, so that they stand clear of the field in proper motion.
constexpr std::array openClusters{
    Cluster{0.20, {{140, -36}, 0.46, 20, -25}, 9, 3.2, 0},    Cluster{0.14, {{212, 31}, 0.40, -29, -12}, 7, 1.8, 0.15},
    Cluster{0.10, {{284, -17}, 0.40, -19, 15}, 5.5, -0.6, 0}, Cluster{0.08, {{68, 24}, 0.45, 14, 10}, 5, 3.3, -0.1},
    Cluster{0.06, {{325, 26}, 0.36, -17, -29}, 4.5, 0.4, 0},  Cluster{0.05, {{232, -9}, 0.85, -4.5, 6.5}, 4, -1, -0.1},
    Cluster{0.05, {{122, 17}, 1.7, -2.3, -1}, 5, 3.7, 0.1},   Cluster{0.05, {{186, 5}, 1.3, 2, -5.6}, 4.5, 0.5, 0},
    Cluster{0.04, {{135, -4}, 2.3, -0.7, -1.1}, 6, -2, 0},    Cluster{0.04, {{116, -7}, 1.9, -0.9, -2}, 5, 2, 0},
    Cluster{0.04, {{254, -6}, 1.4, -2.4, 0.9}, 4, 1.5, 0.05}, Cluster{0.04, {{290, 2}, 0.5, -10.4, 5.2}, 4, 0.2, 0},
    Cluster{0.03, {{92, -6}, 0.7, 5, -1.5}, 3.5, 1, 0},       Cluster{0.03, {{201, 11}, 3.2, 0.2, -2.6}, 6, 2.8, -0.4},
    Cluster{0.03, {{70, 10}, 3.4, -0.4, -2.3}, 5, 4.1, 0.3},  Cluster{0.02, {{42, -8}, 1.1, 1.5, -9}, 3, 1.8, 0},
};

constexpr std::array globularClusters{
    Cluster{0.30, {{310, 17}, 5.2, -3.2, -6.7}, 17, 3.9, -1.5},
    Cluster{0.22, {{311, -50}, 4.5, 5.3, -2.5}, 12, 4.1, -0.7},
    Cluster{0.12, {{336, -26}, 4.0, -3.2, -4}, 9, 4.0, -1.5},
    Cluster{0.12, {{338, -13}, 2.4, 3.3, -17.6}, 5, 4.0, -2},
    Cluster{0.10, {{350, 21}, 2.1, -12.5, -19}, 5, 4.0, -1.2},
    Cluster{0.09, {{11, -11}, 3.2, 9.8, -5.6}, 6, 4.0, -1.7},
    Cluster{0.08, {{4, 46}, 7.5, 4.1, -9.9}, 12, 3.9, -1.3},
    Cluster{0.08, {{58, 41}, 7.4, -3.1, -2.6}, 12, 4.0, -1.6},
    Cluster{0.06, {{277, 10}, 4.7, 8.3, -2}, 8, 3.9, -1.6},
    Cluster{0.06, {{65, -28}, 10.5, -0.7, -3.8}, 13, 3.9, -2.3},
    Cluster{0.05, {{44, 72}, 10, -0.2, -2.7}, 13, 3.9, -1.5},
    Cluster{0.05, {{16, 25}, 5, -4.8, -6.6}, 7, 4.0, -1.4},
    Cluster{0.04, {{244, -36}, 12, 2.1, -0.6}, 11, 3.9, -1.2},
    Cluster{0.04, {{28, -45}, 8.4, -0.7, -7.3}, 9, 4.0, -2.2},
    Cluster{0.04, {{52, -37}, 11.5, 3.4, -2.2}, 12, 3.9, -1.6},
    Cluster{0.03, {{356, -31}, 9, 1, -5}, 8, 4.1, -0.6},
    Cluster{0.02, {{182, 44}, 14, 0.4, -3.1}, 16, 3.9, -1.9},
};

/// A Plummer sphere without its farthest outliers.
BoundSystem::Shape sphereOf(double radius) {
    return [radius](Random& random) {
        const double root = std::cbrt(0.96 * random.uniform());
        const double distance = radius * root / std::sqrt(1 - square(root));
        return distance * random.direction();
    };
}

} // namespace

std::vector<Population> clusterPopulations(const Dust& dust) {
    std::vector<Population> populations;
    const auto add = [&](std::string_view kind, std::span<const Cluster> clusters, double dispersion) {
        int number = 0;
        for (const Cluster& cluster : clusters) {
            populations.push_back(
                {fmt::format("{} {}", kind, ++number), cluster.share,
                 Isochrones({cluster.turnOff, cluster.turnOff, cluster.metallicity}),
                 std::make_unique<BoundSystem>(cluster.sighting, sphereOf(cluster.radius / 1'000), dispersion, dust)});
        }
    };
    add("open", openClusters, 0.7);
    add("globular", globularClusters, 4);
    return populations;
}

} // namespace milliard::demo
