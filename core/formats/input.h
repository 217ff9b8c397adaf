#pragma once

#include "core/scan/progress.h"
#include "core/table/mapped_file.h"

namespace milliard {

/// A file to be read, which may be compressed with gzip.
class Input {
public:
    /// Messages call it `name`, if one is given.
    explicit Input(const std::filesystem::path& path, const std::string& name = {});

    const std::string& name() const { return m_file->name(); }
    /// As it lies on the disk.
    const MappedFilePtr& file() const { return m_file; }
    bool isCompressed() const;

    /// Enough of the contents to tell their format by; all of them unless they are compressed.
    std::string_view start() const { return isCompressed() ? m_start : m_file->bytes(); }

    /// Inflated contents stay in the cache for tables that are mapped from them, and go at once if they are imported.
    enum class Keep : bool { No, InCache };
    MappedFilePtr contents(Keep keep, const Progress& progress) const;

    /// The progress of contents(), and of what follows it.
    std::pair<Progress, Progress> divide(const Progress& progress) const;

private:
    MappedFilePtr m_file;
    std::string m_start;
};

} // namespace milliard
