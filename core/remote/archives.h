#pragma once

#include <span>
#include <string_view>

namespace milliard::remote {

struct Archive {
    std::string_view shortName;
    std::string_view title;
    std::string_view tapUrl;
};

/// The major archives, which are known without asking a registry.
std::span<const Archive> knownArchives();

} // namespace milliard::remote
