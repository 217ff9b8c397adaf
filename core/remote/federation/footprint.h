#pragma once

#include "core/sky/healpix.h"

#include <optional>
#include <string_view>

namespace milliard::remote {

/// The part of the sky outside which a table has no row.
class Footprint {
public:
    /// Nothing unless `text` is a MOC in the IVOA's ASCII form, such as "3/7 9-11 4/33 6/".
    static std::optional<Footprint> read(std::string_view text);

    /// False only if no position within `radius` degrees is in it.
    bool isNear(SkyPosition position, double radius) const;

private:
    /// They rise, and do not overlap.
    std::vector<healpix::CellRange> m_ranges;
};

} // namespace milliard::remote
