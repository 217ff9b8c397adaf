#pragma once

#include <filesystem>
#include <vector>

namespace milliard::many {

struct FileList {
    /// At least one, in the order of their names, in which 2 comes before 10.
    std::vector<std::filesystem::path> files;
    /// Says which tables of a folder were left out; empty if none was.
    std::string warning;
};

/// The files that a glob matches, or the tables in a folder and below it. Throws Error.
FileList listFiles(const std::filesystem::path& folderOrGlob);

} // namespace milliard::many
