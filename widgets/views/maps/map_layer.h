#pragma once

#include "widgets/views/maps/density_map.h"

namespace milliard {

using GridPtr = std::shared_ptr<const Grid>;

/// The bins of all rows or of a selection, in as many patches as a view has.
struct MapLayer {
    struct Style {
        int levels = 0;
        int minimumCount = 1;
        double binArea = 0;
        /// It has so few rows that they are drawn as markers.
        bool isFew = false;

        bool operator==(const Style&) const = default;
    };

    MapLayer(std::string name, const std::vector<GridPtr>& grids, std::int64_t rowsInView, Style chosenStyle);

    bool isMadeOf(const std::vector<GridPtr>& grids) const {
        return std::ranges::equal(patches, grids, {}, &DensityMap::grid);
    }
    bool covers(const Box& box) const;
    double area() const;
    /// Null where there is none.
    const DensityMap* patchAt(Point place) const;

    /// Empty for the rows beneath all selections.
    std::string selection;
    std::int64_t rows;
    Style style;
    std::vector<DensityMap> patches;
    /// Of each patch, if the rows are few.
    std::vector<std::vector<DensityMap::Spot>> spots;
    /// A sorted sample of the values in all patches.
    std::vector<double> spread;
};

/// The most rows that are drawn as markers in so many pixels.
std::int64_t mostMarkersIn(QSizeF pixels);
double markerRadius(QSizeF pixels, std::int64_t rows, double largest);
/// How far the counts of these patches are best coarsened.
int levelsFor(const std::vector<GridPtr>& grids, double share, double pixelRatio);

} // namespace milliard
