#include "widgets/views/maps/map_layer.h"

#include <algorithm>

namespace milliard {

MapLayer::MapLayer(std::string name, const std::vector<GridPtr>& grids, std::int64_t rowsInView, Style chosenStyle)
    : selection(std::move(name)), rows(rowsInView), style(chosenStyle) {
    for (const GridPtr& grid : grids) {
        const DensityMap& patch = patches.emplace_back(grid, style.levels, style.minimumCount, style.binArea);
        spread.insert(spread.end(), patch.spread().begin(), patch.spread().end());
        std::inplace_merge(spread.begin(), spread.end() - std::ssize(patch.spread()), spread.end());
        if (style.isFew) {
            spots.push_back(patch.spots());
        }
    }
}

bool MapLayer::covers(const Box& box) const {
    return std::ranges::any_of(patches, [&](const DensityMap& patch) {
        const Box& extent = patch.cells()->extent;
        return extent.contains({box.x.low, box.y.low}) && extent.contains({box.x.high, box.y.high});
    });
}

double MapLayer::area() const {
    double sum = 0;
    for (const DensityMap& patch : patches) {
        sum += patch.cells()->extent.x.size() * patch.cells()->extent.y.size();
    }
    return sum;
}

const DensityMap* MapLayer::patchAt(Point place) const {
    const auto found =
        std::ranges::find_if(patches, [&](const DensityMap& patch) { return patch.cells()->extent.contains(place); });
    return found != patches.end() ? &*found : nullptr;
}

std::int64_t mostMarkersIn(QSizeF pixels) {
    return std::min(qRound(pixels.width() * pixels.height() / 12), 15'000);
}

double markerRadius(QSizeF pixels, std::int64_t rows, double largest) {
    return std::clamp(0.11 * std::sqrt(pixels.width() * pixels.height() / static_cast<double>(rows + 1)), 1.2, largest);
}

int levelsFor(const std::vector<GridPtr>& grids, double share, double pixelRatio) {
    const Grid& fullest = *std::ranges::max(grids, {}, &Grid::inside);
    const int levels =
        DensityMap::levelsForSparseness(fullest, share, LatticeBins::mostCoarsening - (pixelRatio > 1 ? 0 : 1));
    // Around a dense core, lone rows would vanish in the small pixels of a fine screen.
    const bool isMostlyEmpty = 4 * fullest.inside < std::ssize(fullest.layers[0].values);
    return pixelRatio > 1 && isMostlyEmpty ? std::max(levels, 1) : levels;
}

} // namespace milliard
