#pragma once

#include "core/base/text_table.h"
#include "core/scan/progress.h"

#include <atomic>
#include <chrono>
#include <thread>

namespace milliard::cli {

/// Turns Ctrl+C into a cancellation, so that temporary files are removed, and draws progress on standard error.
/// Make it before any other thread.
class Terminal {
public:
    Terminal();
    /// After an interruption, ends the program by that signal, as a shell expects.
    ~Terminal();

    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    Progress progress(std::string label);

private:
    void watchSignals(const std::stop_token& closing);
    void draw(const std::string& label, double fraction);

    std::stop_source m_stop;
    std::atomic<int> m_signal = 0;
    std::chrono::steady_clock::time_point m_nextDrawing;
    std::jthread m_watcher;
};

/// Removes the progress bar, if there is one. Call it before printing.
void clearProgress();

void printTable(const TextTable& rows, std::string_view alignment);

} // namespace milliard::cli
