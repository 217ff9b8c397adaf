#include "core/table/cache_folder.h"

#include "core/base/error.h"

#include <QFile>
#include <QStandardPaths>

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <vector>

namespace milliard {
namespace {

namespace fs = std::filesystem;

constexpr double defaultGigabytes = 50;
constexpr std::time_t abandonedAfterSeconds = std::time_t{24} * 3600;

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

double capacityInBytes() {
    bool isNumber = false;
    const double gigabytes = qgetenv("MILLIARD_CACHE_GB").toDouble(&isNumber);
    return 1e9 * (isNumber ? gigabytes : defaultGigabytes);
}

fs::path created(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        fail("cannot create the cache {}: {}; MILLIARD_CACHE_DIR moves it", folder.string(), error.message());
    }
    return folder;
}

/// Also deletes what a killed program left half written. Another copy may be deleting too, so nothing here fails.
std::vector<Entry> finishedEntries(const fs::path& folder) {
    std::vector<Entry> entries;
    std::error_code ignored;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
        struct stat status{};
        if (::stat(file.path().c_str(), &status) != 0) {
            continue;
        }
        if (file.path().extension() == ".columns") {
            entries.push_back({file.path(),
                               static_cast<std::uint64_t>(status.st_size),
                               {status.st_atim.tv_sec, status.st_atim.tv_nsec}});
        } else if (file.path().extension() == ".part" && std::time(nullptr) - status.st_ctime > abandonedAfterSeconds) {
            fs::remove(file.path(), ignored);
        }
    }
    return entries;
}

} // namespace

fs::path cacheDirectory() {
    return created(configuredDirectory());
}

fs::path columnCacheFolder() {
    return created(configuredDirectory() / "columns");
}

void makeRoomInColumnCache(std::uint64_t bytes) {
    std::vector<Entry> entries = finishedEntries(columnCacheFolder());
    std::ranges::sort(entries, std::greater<>(), &Entry::lastUse);
    const double capacity = capacityInBytes();
    for (const Entry& entry : entries) {
        bytes += entry.bytes;
        if (static_cast<double>(bytes) > capacity) {
            std::error_code ignored;
            fs::remove(entry.path, ignored);
        }
    }
}

void markAsUsed(const fs::path& entry) {
    // The access time is set by hand, because most disks are mounted not to keep it.
    std::array<std::timespec, 2> times{{{}, {0, UTIME_OMIT}}};
    std::timespec_get(times.data(), TIME_UTC);
    ::utimensat(AT_FDCWD, entry.c_str(), times.data(), 0);
}

} // namespace milliard
