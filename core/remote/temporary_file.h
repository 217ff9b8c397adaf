#pragma once

#include "core/base/atomic_file.h"
#include "core/formats/format.h"
#include "core/table/cache_folder.h"

namespace milliard::remote {

/// It lies in the cache's folder, which is cleared of those that a killed program has left.
class TemporaryFile {
public:
    const std::filesystem::path& path() const { return m_file.temporaryPath(); }

    void write(const Writer& writer, const RowSource& rows, const Executor& executor, const Progress& progress) const {
        OutputFile output(path(), path());
        writer.write(rows, output, executor, progress);
    }

private:
    AtomicFile m_file{cacheEntryFolder() / "temporary"};
};

} // namespace milliard::remote
