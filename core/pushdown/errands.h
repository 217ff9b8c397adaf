#pragma once

#include "core/scan/progress.h"

#include <condition_variable>
#include <memory>

namespace milliard::pushdown {

/// On a thread of its own, since it mostly waits. The work's token is stopped by `stop`, and by the end of the program,
/// which waits for the work so that no server is left with a query.
void runErrand(std::stop_token stop, std::function<void(const std::stop_token&)> work);

/// Lets only a few queries at a server at once.
class Turns {
public:
    struct GiveBack {
        void operator()(Turns* turns) const;
    };
    using Turn = std::unique_ptr<Turns, GiveBack>;

    explicit Turns(int count) : m_free(count) {}

    /// Throws Cancelled.
    Turn await(const Progress& progress);

private:
    std::mutex m_mutex;
    std::condition_variable_any m_freed;
    int m_free;
};

} // namespace milliard::pushdown
