#include "core/engine/reply.h"

namespace milliard {

void Reply::send(Answer answer) const {
    answer.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - m_asked).count();
    m_handler(answer);
}

void Reply::sendFailure(const std::exception_ptr& failure) const {
    Answer answer{Answer::Status::Failed};
    try {
        std::rethrow_exception(failure);
    } catch (const Cancelled&) {
        answer.status = Answer::Status::Cancelled;
    } catch (const std::bad_alloc&) {
        answer.error = "there is not enough memory";
    } catch (const std::exception& error) {
        answer.error = error.what();
    }
    send(std::move(answer));
}

} // namespace milliard
