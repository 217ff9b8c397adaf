#pragma once

#include "core/scan/progress.h"

#include <string>

namespace milliard::samp {

struct HubAddress {
    std::string url;
    std::string secret;
};

/// From the lock file that SAMP_HUB names, or else ~/.samp. Blocks; throws Error and Cancelled.
HubAddress findHub(const Progress& progress);

} // namespace milliard::samp
