#include "core/table/work_files.h"

#include "core/base/error.h"

#include <atomic>

namespace milliard {
namespace {

std::atomic<std::uint64_t> mostWorkBytes = UINT64_MAX;
std::atomic<std::uint64_t> workBytes = 0;

} // namespace

void limitWorkFiles(std::uint64_t bytes) {
    mostWorkBytes = workBytes + bytes;
}

std::uint64_t workRoom() {
    const std::uint64_t most = mostWorkBytes;
    return most - std::min<std::uint64_t>(workBytes, most);
}

void requireWorkRoom(std::uint64_t bytes) {
    if (bytes > workRoom()) {
        fail("this needs more room on the disk than the {:.3g} MB that the limit leaves",
             static_cast<double>(workRoom()) / 1e6);
    }
}

std::shared_ptr<MappedFile> asWorkFile(std::shared_ptr<MappedFile> file) {
    workBytes += file->bytes().size();
    MappedFile* const mapped = file.get();
    return {mapped, [file = std::move(file)](MappedFile*) mutable {
                workBytes -= file->bytes().size();
                file.reset();
            }};
}

} // namespace milliard
