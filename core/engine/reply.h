#pragma once

#include "core/engine/engine.h"

#include <chrono>

namespace milliard {

/// The local engine's end of one query: stamps its answers with the time, and turns exceptions into answers.
class Reply {
public:
    Reply(std::stop_token stop, Engine::Handler handler) : m_stop(std::move(stop)), m_handler(std::move(handler)) {}

    const std::stop_token& stopToken() const { return m_stop; }

    void send(Answer answer) const;
    void sendFailure(const std::exception_ptr& failure) const;

private:
    std::stop_token m_stop;
    Engine::Handler m_handler;
    std::chrono::steady_clock::time_point m_asked = std::chrono::steady_clock::now();
};

} // namespace milliard
