#include "tests/app/random_user/vitals.h"

#include <QApplication>
#include <QPixmapCache>
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <malloc.h>

// The sanitizers bring an allocator of their own, and this with it.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace milliard::test {
namespace {

std::ptrdiff_t entriesOf(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

double anonymousMegabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "RssAnon:";) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

} // namespace

void say(const std::string& line) {
    fmt::print(stderr, "{}\n", line);
}

void giveUp(const std::string& reason) {
    say("FAULT: " + reason);
    std::abort();
}

Vitals Vitals::now() {
    QPixmapCache::clear();
    malloc_trim(0);
    const struct mallinfo2 heap = mallinfo2();
    const std::size_t bytes = __sanitizer_get_current_allocated_bytes != nullptr
                                  ? __sanitizer_get_current_allocated_bytes()
                                  : heap.uordblks + heap.hblkhd;
    return {static_cast<double>(bytes) / 1e6, anonymousMegabytes(), entriesOf("/proc/self/task"),
            entriesOf("/proc/self/fd"), QApplication::allWidgets().size()};
}

std::string Vitals::text() const {
    return fmt::format("{:.1f} MB on the heap, {:.0f} MB resident, {} threads, {} descriptors, {} widgets",
                       heapMegabytes, residentMegabytes, threads, descriptors, widgets);
}

Watchdog::Watchdog()
    : m_thread([this](const std::stop_token& stop) {
          constexpr int patienceSeconds = 180;
          while (!stop.stop_requested()) {
              std::this_thread::sleep_for(std::chrono::seconds(1));
              if (++m_hungrySeconds > patienceSeconds) {
                  giveUp(fmt::format("the last action has not ended in {} s", patienceSeconds));
              }
          }
      }) {}

} // namespace milliard::test
