#include "core/node/explore/outbox.h"

namespace milliard::node {

void Outbox::post(Answer answer, const std::stop_token& stop) {
    constexpr std::size_t mostParts = 2;
    std::unique_lock lock(m_mutex);
    if (answer.status == Answer::Status::Part &&
        !m_change.wait(lock, stop, [this] { return m_answers.size() < mostParts; })) {
        throw Cancelled();
    }
    if (m_answers.empty() || m_answers.back().status != Answer::Status::Estimate) {
        m_answers.push_back(std::move(answer));
    } else if (answer.status == Answer::Status::Estimate && !answer.result) {
        m_answers.back().progress = answer.progress;
    } else {
        m_answers.back() = std::move(answer);
    }
    m_change.notify_all();
}

std::optional<Answer> Outbox::take(std::chrono::milliseconds patience) {
    std::unique_lock lock(m_mutex);
    if (!m_change.wait_for(lock, patience, [this] { return !m_answers.empty(); })) {
        return std::nullopt;
    }
    Answer answer = std::move(m_answers.front());
    m_answers.pop_front();
    m_change.notify_all();
    return answer;
}

} // namespace milliard::node
