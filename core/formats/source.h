#pragma once

#include "core/formats/read_options.h"

#include <filesystem>

namespace milliard {

/// Where tables are, perhaps one of them, and how to read it: `FILE`, `FILE#2`, `FILE#NAME` or `FILE#?header-row=3`.
struct Source {
    /// A file, a folder, a glob, a URL, or a database's address.
    std::filesystem::path file;
    /// In a database, also a query.
    std::optional<std::string> table;
    ReadOptions options;

    /// A file whose own name holds a `#` is still found. Throws Error for a wrong option.
    static Source parse(std::string_view text);
    std::string text() const;
    /// Without the options, for messages.
    std::string name() const;

    /// Of the file or folder: without the folders above it, and without a suffix such as .csv.gz.
    std::string stem() const;

    /// "sqlite", "postgresql", "odbc", "http", "milliard", "clickhouse" or "tap", each also for its secure form; empty
    /// for what lies on a disk.
    std::string_view scheme() const;
    /// Its rows stay at a server, which answers the queries.
    bool isFar() const { return scheme() == "milliard" || scheme() == "clickhouse" || scheme() == "tap"; }
    /// Its rows are fetched through SQL.
    bool isDatabase() const { return !scheme().empty() && scheme() != "http" && !isFar(); }
    /// A folder or a glob.
    bool isManyFiles() const;
    /// The same from any working directory.
    Source absolute() const;
};

} // namespace milliard
