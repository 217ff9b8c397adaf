#include "app/cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace milliard::cli {
namespace {

using namespace std::chrono_literals;

sigset_t endingSignals() {
    sigset_t ending;
    sigemptyset(&ending);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        sigaddset(&ending, signal);
    }
    return ending;
}

void endBy(int signal) {
    clearProgress();
    const sigset_t ending = endingSignals();
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &ending, nullptr);
    std::raise(signal);
}

} // namespace

Terminal::Terminal() : m_nextDrawing(std::chrono::steady_clock::now() + 500ms) {
    const sigset_t ending = endingSignals();
    pthread_sigmask(SIG_BLOCK, &ending, nullptr);
    m_watcher = std::jthread([this](const std::stop_token& closing) { watchSignals(closing); });
}

Terminal::~Terminal() {
    m_watcher.request_stop();
    pthread_kill(m_watcher.native_handle(), SIGHUP);
    m_watcher.join();
    if (m_signal != 0) {
        endBy(m_signal);
    }
}

void Terminal::watchSignals(const std::stop_token& closing) {
    const sigset_t ending = endingSignals();
    int signal = 0;
    while (sigwait(&ending, &signal) == 0 && !closing.stop_requested()) {
        // A second one is for when we are stuck, on a full pipe for instance.
        if (m_signal.exchange(signal) != 0) {
            endBy(signal);
        }
        m_stop.request_stop();
    }
}

Progress Terminal::progress(std::string label) {
    return Progress(m_stop.get_token(), [this, label = std::move(label)](double fraction) { draw(label, fraction); });
}

void Terminal::draw(const std::string& label, double fraction) {
    constexpr int width = 30;
    const auto now = std::chrono::steady_clock::now();
    if (now >= m_nextDrawing && isatty(STDERR_FILENO) != 0) {
        m_nextDrawing = now + 100ms;
        const std::string bar(static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width), '#');
        fmt::print(stderr, "\r\x1b[K{} [{:<{}}] {:3.0f}%\r", label, bar, width, 100 * fraction);
    }
}

void clearProgress() {
    if (isatty(STDERR_FILENO) != 0) {
        fmt::print(stderr, "\r\x1b[K");
    }
}

void printTable(const TextTable& rows, std::string_view alignment) {
    fmt::print("{}", alignedText(rows, alignment));
}

} // namespace milliard::cli
