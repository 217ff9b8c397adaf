#pragma once

#include "core/scan/progress.h"
#include "core/sky/sphere.h"

namespace milliard::remote {

/// MILLIARD_SESAME, or else that of the CDS.
std::string usualResolver();

/// A place on the sky as the user gives it: a position in ICRS, or the name of an object.
struct Target {
    std::string text;
    std::string resolver = usualResolver();

    bool isName() const;
    /// Throws Error for a position that is none, and for no text at all.
    void check() const;
    /// For a name it asks Sesame, and blocks. The longitude is in [0, 360). Throws Error and Cancelled.
    SkyPosition position(const Progress& progress) const;
};

/// In degrees, to under a milliarcsecond, as a Target reads it.
std::string positionText(SkyPosition position);

} // namespace milliard::remote
