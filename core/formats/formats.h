#pragma once

#include "core/formats/row_source.h"
#include "core/scan/executor.h"
#include "core/table/table.h"

#include <filesystem>
#include <optional>

namespace milliard {

/// A file and perhaps one of its tables, as in `FILE`, `FILE#2` or `FILE#NAME`.
struct Source {
    std::filesystem::path file;
    std::optional<std::string> table;

    /// A file whose own name holds a `#` is still found.
    static Source parse(std::string_view text);
    std::string text() const;
};

struct OpenedTable {
    /// Names this table and no other of its file.
    Source source;
    std::shared_ptr<const Table> table;
    std::vector<std::string> warnings;
};

/// The table that `source` picks, or else all the file's tables, of which there is at least one. Mapped formats read
/// only their metadata; text goes through the column cache. Throws Error and Cancelled.
std::vector<OpenedTable> openTables(const Source& source, const Executor& executor, const Progress& progress = {});

struct FormatInfo {
    std::string name;
    /// With their dots, the usual one first.
    std::vector<std::string> suffixes;
};

/// For file dialogs. Reading goes by content, and writing by suffix.
std::vector<FormatInfo> readableFormats();
std::vector<FormatInfo> writableFormats();

enum class IfExists : std::uint8_t { Refuse, Replace };

/// Throws the Error that writeTable would for this name, so that no work is spent before it.
void checkDestination(const std::filesystem::path& file, IfExists ifExists);

/// Writes in the format that the suffix names; "-" is CSV on standard output. The file appears whole or not at all.
void writeTable(const RowSource& rows, const std::filesystem::path& file, IfExists ifExists, const Executor& executor,
                const Progress& progress = {});

} // namespace milliard
