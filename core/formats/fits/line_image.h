#pragma once

#include "core/scan/progress.h"
#include "core/table/schema.h"

#include <filesystem>
#include <optional>

namespace milliard {

/// A FITS image that is a spectrum or a time series: values along one axis of world coordinates.
struct LineImage {
    ColumnInfo axis;
    std::vector<double> places;
    ColumnInfo quantity;
    /// With NaN for blanks.
    std::vector<double> values;
    std::vector<std::string> warnings;
};

/// Nothing unless it is a FITS file with such an image before any table. Throws Error and Cancelled.
std::optional<LineImage> readLineImage(const std::filesystem::path& file, const Progress& progress);

} // namespace milliard
