#include "core/table/cache_entry.h"

#include "core/base/error.h"
#include "core/table/byte_order.h"
#include "core/table/cache_folder.h"
#include "core/table/work_files.h"

namespace milliard {
namespace {

namespace fs = std::filesystem;

/// A finished entry gets this modification time, the start of 2001. Any later write changes it, which shows damage
/// without reading the data.
const auto seal = std::chrono::file_clock::from_sys(std::chrono::sys_seconds(std::chrono::seconds(978'307'200)));

std::optional<fs::path> sealedEntry(const std::string& name) {
    try {
        for (const fs::path& path : {cacheEntryFolder() / name, cacheEntryFolder() / (name + unflushedSuffix())}) {
            if (std::error_code missing; fs::last_write_time(path, missing) == seal) {
                return path;
            }
        }
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

bool hasEntry(const std::string& name) {
    return sealedEntry(name).has_value();
}

std::shared_ptr<MappedFile> findEntry(const std::string& name) {
    const std::optional<fs::path> path = sealedEntry(name);
    if (!path) {
        return nullptr;
    }
    try {
        markAsUsed(*path);
        return std::make_shared<MappedFile>(*path);
    } catch (const Error&) {
        return nullptr;
    }
}

void removeEntry(const std::string& name) {
    std::error_code ignored;
    fs::remove(cacheEntryFolder() / name, ignored);
}

PendingEntry::PendingEntry(const std::string& name, std::uint64_t bytes)
    : m_path(cacheEntryFolder() / name), m_pending(m_path), m_file(m_pending.temporaryPath(), m_path) {
    // What killed programs left goes first. Others go last, so that a file which claims an absurd size evicts none.
    makeRoomInCache(0);
    m_file.requireRoom(bytes);
    makeRoomInCache(bytes);
    m_file.share();
}

std::shared_ptr<MappedFile> PendingEntry::mapSoFar() const {
    return asWorkFile(std::make_shared<MappedFile>(m_file.lastingPath(), m_path));
}

std::shared_ptr<MappedFile> PendingEntry::commit(AtomicFile::Flush flush) {
    std::error_code ignored; // An entry without its seal serves this once, and is then rebuilt.
    fs::last_write_time(m_pending.temporaryPath(), seal, ignored);
    // Mapped before it gets its name, from when on another running copy may evict it.
    auto file = std::make_shared<MappedFile>(m_file.lastingPath(), m_path);
    // The user may have deleted the cache meanwhile.
    if (fs::exists(m_pending.temporaryPath(), ignored)) {
        makeRoomFor(m_pending.temporaryPath());
        m_pending.commit(flush);
        markAsUsed(m_path);
    }
    return file;
}

std::shared_ptr<MappedFile> PendingEntry::commit() {
    constexpr std::chrono::seconds worthWaitingFor(10);
    if (std::chrono::steady_clock::now() - m_start > worthWaitingFor) {
        return commit(AtomicFile::Flush::ToDisk);
    }
    // One of that name is damaged, and would be found first.
    removeEntry(m_path.filename());
    m_pending.setDestination(m_path += unflushedSuffix());
    return commit(AtomicFile::Flush::Skip);
}

void storeNote(const std::string& name, std::string_view bytes) {
    if (bytes.size() > diskBudget()) {
        return;
    }
    PendingEntry entry(name, bytes.size());
    const Digest checksum = Digest().with(bytes);
    entry.file().append({reinterpret_cast<const char*>(&checksum), sizeof checksum});
    entry.file().append(bytes);
    entry.commit(AtomicFile::Flush::Skip);
}

std::optional<std::string> loadNote(const std::string& name) {
    const MappedFilePtr file = findEntry(name);
    if (!file || file->bytes().size() < sizeof(Digest)) {
        return std::nullopt;
    }
    std::string bytes(file->bytes().substr(sizeof(Digest)));
    if (Digest().with(bytes) != loadUnaligned<Digest>(file->bytes().data())) {
        return std::nullopt;
    }
    return bytes;
}

} // namespace milliard
