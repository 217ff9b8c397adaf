#pragma once

#include "core/geometry/point.h"
#include "core/sky/frames.h"
#include "core/sky/sphere.h"

#include <optional>

namespace milliard {

/// FITS calls them AIT, MOL and SIN.
enum class SkyProjection : std::uint8_t { Aitoff, Mollweide, Globe };

inline constexpr std::array<std::string_view, 3> skyProjectionNames{"aitoff", "mollweide", "globe"};

/// The sky on a plane, as it is seen from within: north is up, and east is to the left. The plane's unit is a degree at
/// its origin. A flat chart has the frame's zero point there, and a globe whatever it has been turned to.
class SkyChart {
public:
    /// Directions come and go in the frame `given`, and `facing` is one of them.
    SkyChart(SkyProjection projection, SkyFrame given, SkyFrame shown, const Vector3& facing);

    bool isGlobe() const { return m_projection == SkyProjection::Globe; }
    /// Into the frame that is shown.
    const Rotation& toShown() const { return m_toShown; }

    /// The half axes of the ellipse that the sky fills.
    Point limb() const;
    /// The point itself if it is on the sky, and else one just within the limb.
    Point withinLimb(Point point) const;

    /// Nothing for the far side of a globe.
    std::optional<Point> pointOf(const Vector3& direction) const;
    /// Nothing beyond the limb.
    std::optional<Vector3> directionAt(Point point) const;

    /// The lines that show a path of great circles, as far as it comes near `viewport`. They are within `tolerance` of
    /// it, and break at the seam and the limb.
    std::vector<std::vector<Point>> trace(std::span<const SkyPosition> path, const Box& viewport,
                                          double tolerance) const;

private:
    SkyProjection m_projection;
    Rotation m_toShown;
    /// Into the axes whose x is at the plane's origin, and whose z is up.
    Rotation m_toChart;
};

} // namespace milliard
