#include "core/demo/sky_cells.h"

#include <algorithm>

namespace milliard::demo::sky_cells {
namespace {

constexpr double crowding = 3.5;

} // namespace

double sineOfLatitude(double band) {
    return std::sinh(crowding * (2 * band / bands - 1)) / std::sinh(crowding);
}

std::size_t containing(SkyPosition galactic) {
    const double height = std::asinh(std::sin(galactic.latitude * degree) * std::sinh(crowding)) / crowding;
    const auto band = static_cast<std::size_t>((height + 1) / 2 * bands);
    const auto sector = static_cast<std::size_t>(galactic.longitude / 360 * sectors);
    return sector * bands + std::min(band, bands - 1);
}

} // namespace milliard::demo::sky_cells
