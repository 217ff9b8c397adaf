#pragma once

#include "core/formats/row_source.h"
#include "core/formats/source.h"
#include "core/scan/executor.h"
#include "core/table/table.h"

namespace milliard {

struct OpenedTable {
    /// Names this table and no other of its file.
    Source source;
    std::shared_ptr<const Table> table;
    std::vector<std::string> warnings;
};

/// Which tables to open where a source picks none.
enum class Tables : bool { All, First };

/// At least one. Mapped formats read only their metadata; others go through the column cache. Throws Error and
/// Cancelled.
std::vector<OpenedTable> openTables(const Source& source, Tables which, const Executor& executor,
                                    const Progress& progress = {});

struct FormatInfo {
    std::string name;
    /// With their dots, the usual one first.
    std::vector<std::string> suffixes;
};

/// For file dialogs. Reading goes by content, and writing by suffix.
std::vector<FormatInfo> readableFormats();
/// Those that work on this system.
std::vector<FormatInfo> writableFormats();

enum class IfExists : std::uint8_t { Refuse, Replace };

/// Throws the Error that writeTable would for this name, so that no work is spent before it.
void checkDestination(const std::filesystem::path& file, IfExists ifExists);

/// Writes in the format that the suffix names; "-" is CSV on standard output. The file appears whole or not at all.
void writeTable(const RowSource& rows, const std::filesystem::path& file, IfExists ifExists, const Executor& executor,
                const Progress& progress = {});

/// About how many bytes `rows` rows like those of `sample` take in the format that `suffix` names.
std::uint64_t estimateSize(const RowSource& sample, const RowSource& noRows, std::int64_t rows,
                           const std::string& suffix, const Executor& executor, const Progress& progress);

} // namespace milliard
