#include "core/demo/satellites.h"

#include "core/demo/bound_system.h"

namespace milliard::demo {
namespace {

Vector3 turned(const Vector3& offset, double angle) {
    return {offset.x * std::cos(angle) - offset.y * std::sin(angle),
            offset.x * std::sin(angle) + offset.y * std::cos(angle), offset.z};
}

/// A star in one of a fixed set of clumps of many sizes, whose centres are drawn from `centres`.
Vector3 inClump(Vector3 (*centres)(Random&), Random& random) {
    Random clump(0, random.below(160));
    const double size = 0.015 + 0.14 * square(clump.uniform());
    return centres(clump) + random.normal({size, size, size});
}

/// One strong arm and one weak one, from the two ends of the bar.
Vector3 inArm(Random& random) {
    const bool strong = random.chance(0.72);
    const double wound = (strong ? 4.2 : 2.4) * square(blend(0.2, 1, random.uniform()));
    const Vector3 ridge = turned({1.7 + 0.5 * wound, 0, 0}, strong ? wound : wound + std::numbers::pi);
    return ridge + random.normal({0.27, 0.27, 0.3});
}

Vector3 inDisc(double scale, Random& random) {
    const double size = scale * blend(0.55, 1.25, random.uniform());
    return random.normal({size, size, 0.5});
}

Vector3 inLargeCloud(Random& random) {
    const double part = random.uniform();
    const Vector3 offset = part < 0.24   ? random.normal({0.95, 0.3, 0.4})
                           : part < 0.44 ? inArm(random)
                           : part < 0.54 ? inClump(inArm, random)
                                         : inDisc(2.1, random);
    return turned(offset, 1.0);
}

/// The body of the small cloud, and a wing that the large one has pulled out of it.
Vector3 inSmallBody(Random& random) {
    if (random.chance(0.8)) {
        return random.normal({0.85, 0.42, 1.5});
    }
    const double pulled = square(random.uniform());
    return Vector3{0.5 * pulled, 4.5 * pulled, -5 * pulled} + random.normal({0.45, 0.45, 1});
}

Vector3 inSmallCloud(Random& random) {
    const double part = random.uniform();
    const Vector3 offset = part < 0.45   ? inSmallBody(random)
                           : part < 0.53 ? inClump(inSmallBody, random)
                                         : inDisc(1.5, random);
    return turned(offset, 0.8);
}

} // namespace

std::vector<Population> satellitePopulations(const Dust& dust) {
    std::vector<Population> populations;
    populations.push_back({"large cloud", 3.4, Isochrones({-2.5, 3.4, -0.5}),
                           std::make_unique<BoundSystem>(Sighting{{279, -33}, 50, 1.9, 0.3}, inLargeCloud, 30, dust)});
    populations.push_back({"small cloud", 1.1, Isochrones({-2.5, 3.6, -0.9}),
                           std::make_unique<BoundSystem>(Sighting{{302, -44}, 61, 0.7, -1.2}, inSmallCloud, 25, dust)});
    return populations;
}

} // namespace milliard::demo
