#pragma once

#include "core/engine/queried_rows.h"
#include "core/remote/replies.h"
#include "core/scan/executor.h"

// An archive may answer differently tomorrow, or not at all. So what is fetched becomes a file that is no part of the
// cache, and a workspace refers to that. It all blocks, and throws Error and Cancelled.
namespace milliard::remote {

/// For writing: its origin tells when and where it was fetched, and of any truncation.
class FetchedRows : public QueriedRows {
public:
    FetchedRows(Engine& engine, const Fetched& fetched, const std::vector<HeaderEntry>& provenance,
                const Progress& progress);
};

/// MILLIARD_DOWNLOAD_DIR, or else "milliard/downloads" among the user's data. It is created if need be.
std::filesystem::path downloadFolder();

/// Opens those rows from a new file there.
Engine::Opened keep(Engine& engine, const Executor& executor, const Fetched& fetched, const std::string& title,
                    const std::vector<HeaderEntry>& provenance, const Progress& progress);

/// A new file there with the reply's bytes as they came, such as an image. `name` has a suffix, and may be any text.
std::filesystem::path keepFile(const net::Request& request, const std::string& name, const Progress& progress);
/// The same for a file that may not last.
std::filesystem::path keepCopy(const std::filesystem::path& original, const std::string& name);

} // namespace milliard::remote
