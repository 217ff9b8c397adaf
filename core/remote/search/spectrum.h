#pragma once

#include "core/document/view_settings.h"
#include "core/engine/engine.h"
#include "core/scan/executor.h"

namespace milliard::remote {

/// A spectrum or a time series.
struct Spectrum {
    /// A row for each point, in the folder of downloads.
    Engine::Opened points;
    /// The line through them.
    ViewSettings view;
};

/// From a table with a row for each point, a table of arrays, or a FITS image of one axis. Blocks; throws Error and
/// Cancelled.
Spectrum fetchSpectrum(Engine& engine, const Executor& executor, const std::string& url, const std::string& title,
                       const Progress& progress);

} // namespace milliard::remote
