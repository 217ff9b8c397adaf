#pragma once

#include "core/base/atomic_file.h"
#include "core/script/stage.h"

namespace milliard::script {

inline constexpr std::string_view workspaceSuffix = ".milliard";

/// Writes definitions, edits and recipes, and no rows. Throws Error.
void saveWorkspace(const Document& document, const Layout& layout, const std::filesystem::path& file,
                   AtomicFile::Flush flush = AtomicFile::Flush::ToDisk);

struct LoadedWorkspace {
    Workspace workspace;
    Navigation navigation;
    std::vector<std::string> history;
    Layout layout;
    /// Of sources that have changed, and of what had to be left out.
    std::vector<std::string> warnings;
    bool isWhole = true;
};

/// Opens the sources, and makes again the tables that are no longer in the cache. Blocks; throws Error and Cancelled.
LoadedWorkspace loadWorkspace(const std::filesystem::path& file, Engine& engine, const Progress& progress);

} // namespace milliard::script
