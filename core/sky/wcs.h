#pragma once

#include "core/geometry/point.h"
#include "core/sky/sphere.h"

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

struct wcsprm; // NOLINT(readability-identifier-naming): WCSLIB's name

namespace milliard {

/// Between an image's pixels and ICRS. The first pixel covers 0 to 1 on both axes.
class Wcs {
public:
    /// From a FITS header's cards, without line ends. Throws Error unless its first two axes are on the sky.
    explicit Wcs(std::string cards);

    /// Nothing where the projection does not reach.
    std::optional<Point> pixelOf(const Vector3& direction) const;
    std::optional<Vector3> directionAt(Point pixel) const;

private:
    void chooseFrame();

    std::shared_ptr<wcsprm> m_wcs;
    /// The library keeps working values in its struct.
    mutable std::mutex m_mutex;
    std::function<Vector3(const Vector3&)> m_toEquatorial;
    std::function<Vector3(const Vector3&)> m_fromEquatorial;
};

} // namespace milliard
