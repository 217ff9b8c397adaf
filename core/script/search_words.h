#pragma once

#include "core/document/words.h"
#include "core/remote/search/sky_search.h"

namespace milliard::script {

struct SearchWords {
    /// Without its target.
    remote::SkySearch search;
    /// As they were written, but for `at` and what follows it.
    std::string others;
};

/// What follows `search`, up to the words that end a line. `readTarget` reads what follows `at`. Throws Error.
SearchWords readSkySearch(Words& words, const std::function<void()>& readTarget);

} // namespace milliard::script
