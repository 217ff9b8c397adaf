#pragma once

#include "core/base/error.h"

#include <functional>
#include <stop_token>

namespace milliard {

/// How long work tells of its progress and learns that it should stop. The default one does neither.
class Progress {
public:
    using Listener = std::function<void(double fraction)>;

    Progress() = default;
    explicit Progress(std::stop_token stop, Listener listener = {})
        : m_stop(std::move(stop)), m_listener(std::move(listener)) {}

    /// For any thread.
    void throwIfCancelled() const {
        if (m_stop.stop_requested()) {
            throw Cancelled();
        }
    }

    /// For one thread at a time.
    void tell(double fraction) const {
        if (m_listener) {
            m_listener(fraction);
        }
    }

    /// Tells, unless it throws Cancelled.
    void report(double fraction) const {
        throwIfCancelled();
        tell(fraction);
    }

    /// For a step that takes the whole from `from` to `to`.
    Progress part(double from, double to) const {
        return Progress(m_stop, [whole = *this, from, to](double done) { whole.tell(from + done * (to - from)); });
    }

    const std::stop_token& stopToken() const { return m_stop; }

private:
    std::stop_token m_stop;
    Listener m_listener;
};

} // namespace milliard
