#include "core/table/cache_folder.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/table/output_file.h"

#include <QFile>
#include <QStandardPaths>
#include <QSysInfo>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <vector>

namespace milliard {
namespace {

namespace fs = std::filesystem;

constexpr double defaultGigabytes = 50;
constexpr const char* budgetFile = "budget-gb";
constexpr const char* unflushedStem = ".unflushed-";
constexpr int secondsToWriteBack = 60;

struct Entry {
    fs::path path;
    std::uint64_t bytes;
    std::pair<std::time_t, long> lastUse;
};

fs::path configuredDirectory() {
    if (const QByteArray chosen = qgetenv("MILLIARD_CACHE_DIR"); !chosen.isEmpty()) {
        return chosen.toStdString();
    }
    const QString general = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
    return fs::path(QFile::encodeName(general).toStdString()) / "milliard";
}

fs::path created(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        fail("cannot create the cache {}: {}; MILLIARD_CACHE_DIR moves it", folder.string(), error.message());
    }
    return folder;
}

/// Without the holes.
std::uint64_t bytesOnDisk(const struct stat& status) {
    return static_cast<std::uint64_t>(std::min<std::int64_t>(status.st_size, status.st_blocks * 512));
}

/// Returns its new name. By now the system has written it, so this does not wait.
fs::path flushed(const fs::path& entry) {
    const int descriptor = ::open(entry.c_str(), O_RDONLY | O_CLOEXEC);
    const fs::path lasting = entry.parent_path() / entry.stem();
    const bool isDone = descriptor >= 0 && ::fsync(descriptor) == 0 && ::rename(entry.c_str(), lasting.c_str()) == 0;
    ::close(descriptor);
    return isDone ? lasting : entry;
}

/// Also deletes what a killed program or a power cut left half written. Another copy may be deleting too, so nothing
/// here fails.
std::vector<Entry> finishedEntries() {
    std::vector<Entry> entries;
    std::error_code ignored;
    for (const fs::directory_entry& file : fs::directory_iterator(cacheEntryFolder(), ignored)) {
        struct stat status{};
        if (::stat(file.path().c_str(), &status) != 0) {
            continue;
        }
        const std::string suffix = file.path().extension();
        const bool isUnflushed = suffix == unflushedSuffix();
        if (AtomicFile::isAbandoned(file.path()) || (suffix.starts_with(unflushedStem) && !isUnflushed)) {
            fs::remove(file.path(), ignored);
        } else if (suffix != ".part") {
            const bool isRipe = isUnflushed && std::time(nullptr) - status.st_ctim.tv_sec > secondsToWriteBack;
            entries.push_back({isRipe ? flushed(file.path()) : file.path(),
                               bytesOnDisk(status),
                               {status.st_atim.tv_sec, status.st_atim.tv_nsec}});
        }
    }
    return entries;
}

} // namespace

fs::path cacheDirectory() {
    return created(configuredDirectory());
}

fs::path cacheEntryFolder() {
    return created(configuredDirectory() / "entries");
}

std::uint64_t diskBudget() {
    bool isNumber = false;
    double gigabytes = qgetenv("MILLIARD_CACHE_GB").toDouble(&isNumber);
    if (!isNumber && !(std::ifstream(configuredDirectory() / budgetFile) >> gigabytes)) {
        gigabytes = defaultGigabytes;
    }
    return gigabytes > 0 ? static_cast<std::uint64_t>(1e9 * std::min(gigabytes, 1e9)) : 0;
}

void setDiskBudget(std::uint64_t bytes) {
    const fs::path path = cacheDirectory() / budgetFile;
    AtomicFile pending(path);
    OutputFile(pending.temporaryPath(), path).append(fmt::format("{}\n", static_cast<double>(bytes) / 1e9));
    pending.commit(AtomicFile::Flush::Skip);
}

std::uint64_t cacheSize() {
    std::uint64_t bytes = 0;
    for (const Entry& entry : finishedEntries()) {
        bytes += entry.bytes;
    }
    return bytes;
}

void makeRoomInCache(std::uint64_t bytes) {
    // A folder of thousands of files would otherwise take a time that grows with the square of their number.
    static std::atomic<std::int64_t> callsToSkip = 0;
    constexpr std::int64_t entriesPerCall = 200;
    const std::uint64_t budget = diskBudget();
    if (bytes < budget / 1000 && --callsToSkip >= 0) {
        return;
    }
    std::vector<Entry> entries = finishedEntries();
    callsToSkip = std::ssize(entries) / entriesPerCall;
    std::ranges::sort(entries, std::greater<>(), &Entry::lastUse);
    for (const Entry& entry : entries) {
        bytes += entry.bytes;
        if (bytes > budget) {
            std::error_code ignored;
            fs::remove(entry.path, ignored);
        }
    }
}

void makeRoomFor(const fs::path& file) {
    if (struct stat status{}; ::stat(file.c_str(), &status) == 0) {
        makeRoomInCache(bytesOnDisk(status));
    }
}

void clearCache() {
    makeRoomInCache(diskBudget() + 1);
}

const std::string& unflushedSuffix() {
    static const std::string suffix = unflushedStem + QSysInfo::bootUniqueId().toStdString();
    return suffix;
}

void markAsUsed(const fs::path& entry) {
    // The access time is set by hand, because most disks are mounted not to keep it.
    std::array<std::timespec, 2> times{{{}, {0, UTIME_OMIT}}};
    std::timespec_get(times.data(), TIME_UTC);
    ::utimensat(AT_FDCWD, entry.c_str(), times.data(), 0);
}

} // namespace milliard
