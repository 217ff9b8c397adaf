#pragma once

#include "core/scan/progress.h"
#include "core/sky/wcs.h"

#include <filesystem>

namespace milliard {

/// A picture of part of the sky.
struct SkyImage {
    int width = 0;
    int height = 0;
    /// Row by row, with NaN for blanks.
    std::vector<float> pixels;
    std::unique_ptr<Wcs> wcs;
    /// It holds all pixels, in ICRS.
    Cap cap;
    /// A sorted sample of the finite pixels.
    std::vector<double> spread;
};

/// The first image of a FITS file; of a cube, the first plane. Throws Error and Cancelled.
SkyImage readSkyImage(const std::filesystem::path& file, const Progress& progress = {});

} // namespace milliard
