#pragma once

#include "core/formats/source.h"
#include "core/scan/executor.h"
#include "core/scan/progress.h"
#include "core/table/table.h"

namespace milliard {

/// Tells the versions of a file apart, wherever it is moved. For many files it is their sum; for a database, zero.
struct FileStamp {
    std::uint64_t bytes = 0;
    /// In nanoseconds from 1970.
    std::int64_t modified = 0;

    static FileStamp of(const Source& source);
    /// A time of modification that is about now, differs from this one's, and that any file system can hold.
    std::int64_t nextTime() const;

    bool operator==(const FileStamp&) const = default;
};

/// Makes the table that `source` names equal to `edited`, and keeps all else in its file. A copy is changed, read back
/// and compared, and only then takes the file's place, with the time `modified`. Throws Error if the file no longer has
/// the stamp `expected` or cannot hold a change, and Cancelled.
FileStamp saveTable(const Source& source, const Table& edited, FileStamp expected, std::int64_t modified,
                    const Executor& executor, const Progress& progress);

} // namespace milliard
