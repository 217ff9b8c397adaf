#include "core/formats/many/file_list.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/formats.h"

#include <glob.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

namespace milliard::many {
namespace {

namespace fs = std::filesystem;

void checkCount(std::size_t files, const fs::path& place) {
    if (files > limits::filesInTable) {
        fail("{} has more than the limit of {} files", place.string(), withCommas(limits::filesInTable));
    }
}

std::vector<fs::path> matchesOf(const fs::path& pattern) {
    glob_t found{};
    // Only its expansion of ~, which is not asked for, is unsafe with threads.
    ::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found); // NOLINT(concurrency-mt-unsafe)
    std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    ::globfree(&found);
    std::erase_if(files, [](const fs::path& file) {
        std::error_code ignored;
        return fs::is_directory(file, ignored) || file.native().ends_with("sv-metadata.json");
    });
    checkCount(files.size(), pattern);
    return files;
}

/// A HATS collection holds margins and indexes beside its catalogue, whose rows they would repeat.
fs::path catalogueIn(const fs::path& folder) {
    std::ifstream properties(folder / "collection.properties");
    for (std::string line; std::getline(properties, line);) {
        if (std::string_view value = line; trimmed(takeUntil(value, '=')) == "hats_primary_table_url") {
            return folder / fs::path(trimmed(value)).filename();
        }
    }
    return folder;
}

std::string suffixOf(const fs::path& file) {
    const std::string last = lowered(file.extension().native());
    return last == ".gz" ? lowered(file.stem().extension().native()) : last;
}

std::vector<fs::path> tablesBelow(const fs::path& folder) {
    std::vector<std::string> suffixes;
    for (const FormatInfo& format : readableFormats()) {
        suffixes.insert(suffixes.end(), format.suffixes.begin(), format.suffixes.end());
    }
    std::vector<fs::path> files;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
        const std::string name = lowered(entry->path().filename().native());
        if (name.starts_with('.') || name.starts_with('_') || name.starts_with("readme")) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory() && std::ranges::count(suffixes, suffixOf(entry->path())) > 0) {
            files.push_back(entry->path());
            checkCount(files.size(), folder);
        }
    }
    // Beside its partitions, a HATS tree has tables that describe them.
    const auto isPartition = [&](const fs::path& file) {
        return file.lexically_relative(folder).native().find("Norder=") != std::string::npos;
    };
    if (std::ranges::any_of(files, isPartition)) {
        std::erase_if(files, std::not_fn(isPartition));
    }
    return files;
}

/// Keeps the files with the suffix that has the most bytes.
void keepOneKind(FileList& list) {
    std::map<std::string, std::uintmax_t> bytes;
    for (const fs::path& file : list.files) {
        bytes[suffixOf(file)] += fs::file_size(file);
    }
    const std::string chosen = std::ranges::max_element(bytes, {}, [](auto& kind) { return kind.second; })->first;
    const auto others = std::ranges::stable_partition(list.files, [&](auto& file) { return suffixOf(file) == chosen; });
    if (!others.empty()) {
        list.warning = fmt::format("only the {} files are read; {} other{} left out, such as {}", chosen, others.size(),
                                   others.size() == 1 ? " is" : "s are", others.front().filename().string());
    }
    list.files.erase(others.begin(), others.end());
}

} // namespace

FileList listFiles(const fs::path& folderOrGlob) {
    try {
        const bool isFolder = fs::is_directory(folderOrGlob);
        FileList list{isFolder ? tablesBelow(catalogueIn(folderOrGlob)) : matchesOf(folderOrGlob)};
        if (list.files.empty()) {
            fail("cannot open {}: {}", folderOrGlob.string(),
                 isFolder ? "no file in that folder has a table's suffix" : "no file has or matches that name");
        }
        // As `gzip --keep` leaves them.
        const std::set<fs::path> all(list.files.begin(), list.files.end());
        std::erase_if(list.files, [&](fs::path file) {
            return file.extension() == ".gz" && all.contains(file.replace_extension());
        });
        std::ranges::sort(list.files, [](auto& a, auto& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
        if (isFolder) {
            keepOneKind(list);
        }
        return list;
    } catch (const fs::filesystem_error& error) {
        fail("cannot open {}: {}", (error.path1().empty() ? folderOrGlob : error.path1()).string(),
             error.code().message());
    }
}

} // namespace milliard::many
