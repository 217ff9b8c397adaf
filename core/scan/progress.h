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

    /// For one thread at a time. Throws Cancelled too.
    void report(double fraction) const {
        throwIfCancelled();
        if (m_listener) {
            m_listener(fraction);
        }
    }

    /// For a step that takes the whole from `from` to `to`.
    Progress part(double from, double to) const {
        return Progress(m_stop, [whole = *this, from, to](double done) { whole.report(from + done * (to - from)); });
    }

    const std::stop_token& stopToken() const { return m_stop; }

private:
    std::stop_token m_stop;
    Listener m_listener;
};

} // namespace milliard
