#pragma once

#include "core/base/atomic_file.h"
#include "core/formats/csv/section.h"
#include "core/table/mapped_file.h"

// A CSV file has no place for types and units, so they go into FILE.csv-metadata.json, in the W3C's vocabulary for
// tabular data (CSVW). The file itself stays plain for every other program.
namespace milliard::csv {

struct Sidecar {
    /// Empty if there is no sidecar, or none that belongs to the file as it is now.
    std::vector<ColumnInfo> columns;
    std::string description;
    /// Says why one that exists was not used.
    std::string warning;
    char separator = ',';
    Digest digest;

    void describe(Section& section) const;
};

Sidecar readSidecar(const MappedFile& csvFile);

/// `table` has no array columns.
void writeSidecar(const std::filesystem::path& csvFile, std::uint64_t csvBytes, const TableInfo& table, char separator);

/// The sidecar of one file for another that is about to appear, ready to be committed. Null if there is none.
std::unique_ptr<AtomicFile> copySidecar(const std::filesystem::path& fromCsv, const std::filesystem::path& toCsv,
                                        std::uint64_t csvBytes);
void removeSidecar(const std::filesystem::path& csvFile);

} // namespace milliard::csv
