#pragma once

#include <atomic>
#include <string>
#include <thread>

namespace milliard::test {

/// Prints a line at once, so that it survives a crash.
void say(const std::string& line);
/// For any thread. It aborts, which leaves a debugger or a core file the state to look at.
[[noreturn]] void giveUp(const std::string& reason);

/// What the process holds.
struct Vitals {
    static Vitals now();
    std::string text() const;

    double heapMegabytes = 0;
    double residentMegabytes = 0;
    std::ptrdiff_t threads = 0;
    std::ptrdiff_t descriptors = 0;
    std::ptrdiff_t widgets = 0;
};

/// Gives up unless it is fed every few minutes.
class Watchdog {
public:
    Watchdog();
    void feed() { m_hungrySeconds = 0; }

private:
    std::atomic<int> m_hungrySeconds = 0;
    std::jthread m_thread;
};

} // namespace milliard::test
