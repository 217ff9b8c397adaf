#pragma once

#include "core/remote/search/retrieval.h"
#include "core/scan/executor.h"

// It all blocks, and throws Error and Cancelled.
namespace milliard::remote {

struct FetchedImage {
    /// In the folder of downloads.
    std::filesystem::path file;
    SkyPosition centre;
    std::vector<std::string> warnings;
};

/// What no sky view could show is refused, and not kept.
FetchedImage fetchImage(Engine& engine, const std::string& url, const std::string& title,
                        const std::optional<CutOut>& cutOut, const Progress& progress);

/// A table whose one row is the image's centre, since a view cannot be without a table.
Engine::Opened keepCentre(Engine& engine, const Executor& executor, const FetchedImage& image, const std::string& title,
                          const Progress& progress);

} // namespace milliard::remote
