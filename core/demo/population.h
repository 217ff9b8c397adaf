#pragma once

#include "core/demo/isochrones.h"
#include "core/demo/star.h"

#include <memory>
#include <optional>
#include <string>

namespace milliard::demo {

/// One of sky_cells, or none for anywhere on the sky.
using CellChoice = std::optional<std::size_t>;

/// Where a population's stars are and how they move.
class Distribution {
public:
    virtual ~Distribution() = default;

    /// The share of the stars in each of sky_cells.
    virtual std::vector<double> cellShares() const = 0;

    /// Fills in Stage::Place. A given cell must have a share.
    virtual void place(Stars stars, CellChoice cell) const = 0;

    /// For a galactocentric position that place() gave.
    virtual Vector3 velocity(const Vector3& position, Random& random) const = 0;
};

/// Stars of one origin: a value of the `component` column.
struct Population {
    std::string name;
    /// In percent of all rows.
    double share = 0;
    Isochrones isochrones;
    std::unique_ptr<const Distribution> distribution;
};

} // namespace milliard::demo
