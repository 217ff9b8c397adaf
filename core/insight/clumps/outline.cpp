#include "core/insight/clumps/outline.h"

#include <array>
#include <cmath>

namespace milliard::clumps {

double areaWithin(std::span<const Point> outline) {
    double twice = 0;
    for (std::size_t index = 0; index < outline.size(); ++index) {
        const Point next = outline[(index + 1) % outline.size()];
        twice += outline[index].x * next.y - next.x * outline[index].y;
    }
    return std::abs(twice) / 2;
}

// Visvalingam's way: the vertex that holds the least area goes first.
std::vector<Point> simplified(std::vector<Point> outline) {
    constexpr std::size_t handyVertices = 16;
    constexpr std::size_t mostVertices = 64;
    const double trifle = 0.025 * areaWithin(outline);
    const auto heldBy = [&outline](std::size_t index) {
        const std::size_t count = outline.size();
        return areaWithin(
            std::array{outline[(index + count - 1) % count], outline[index], outline[(index + 1) % count]});
    };
    std::vector<double> areas;
    while (areas.size() < outline.size()) {
        areas.push_back(heldBy(areas.size()));
    }
    while (outline.size() > handyVertices) {
        const std::ptrdiff_t least = std::ranges::min_element(areas) - areas.begin();
        if (areas[least] > trifle && outline.size() <= mostVertices) {
            break;
        }
        outline.erase(outline.begin() + least);
        areas.erase(areas.begin() + least);
        for (const std::size_t beside : {least + outline.size() - 1, least + outline.size()}) {
            areas[beside % outline.size()] = heldBy(beside % outline.size());
        }
    }
    return outline;
}

} // namespace milliard::clumps
