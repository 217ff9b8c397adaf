#include "core/engine/engine.h"

#include <condition_variable>
#include <mutex>

namespace milliard {

Answer Engine::await(Query query, const Progress& progress, const std::function<void(const Batch&)>& onPart) {
    std::mutex mutex;
    std::condition_variable answered;
    std::optional<Answer> last;

    ask(std::move(query), progress.stopToken(), [&](const Answer& answer) {
        if (answer.status == Answer::Status::Part && onPart) {
            onPart(*answer.as<Batch>());
        }
        if (!answer.isFinal()) {
            progress.tell(answer.progress);
            return;
        }
        const std::lock_guard lock(mutex);
        last = answer;
        answered.notify_one();
    });

    std::unique_lock lock(mutex);
    answered.wait(lock, [&] { return last.has_value(); });
    if (last->status == Answer::Status::Cancelled) {
        throw Cancelled();
    }
    if (last->status == Answer::Status::Failed) {
        throw Error(last->error);
    }
    return *last;
}

} // namespace milliard
