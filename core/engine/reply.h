#pragma once

#include "core/engine/engine.h"

#include <chrono>

namespace milliard {

/// The local engine's end of one query: stamps its answers with the time, and turns exceptions into answers.
class Reply {
public:
    Reply(std::stop_token stop, Engine::Handler handler) : m_stop(std::move(stop)), m_handler(std::move(handler)) {}

    /// For work that nobody waits for. `onEnd` learns how it ended.
    static Reply ofChore(std::stop_token stop, std::function<void(Answer::Status)> onEnd = [](Answer::Status) {}) {
        return {std::move(stop), [onEnd = std::move(onEnd)](const Answer& answer) {
                    if (answer.isFinal()) {
                        onEnd(answer.status);
                    }
                }};
    }

    /// The same, but each answer goes through `amend` first.
    Reply amended(std::function<void(Answer&)> amend) const {
        Reply reply = *this;
        reply.m_handler = [amend = std::move(amend), handler = m_handler](Answer answer) {
            amend(answer);
            handler(answer);
        };
        return reply;
    }

    const std::stop_token& stopToken() const { return m_stop; }

    void send(Answer answer) const;
    void sendFailure(const std::exception_ptr& failure) const;

private:
    std::stop_token m_stop;
    Engine::Handler m_handler;
    std::chrono::steady_clock::time_point m_asked = std::chrono::steady_clock::now();
};

} // namespace milliard
