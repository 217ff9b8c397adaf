#include "core/engine/shared_pass.h"

#include <algorithm>

namespace milliard {
namespace {

using namespace std::chrono_literals;
using Clock = ScanDriver::Clock;

constexpr Clock::duration sliceLength = 10ms;
constexpr Clock::duration firstEstimateAfter = 60ms;
constexpr Clock::duration estimateInterval = 200ms;
/// Estimates of a large grid come less often, so that they take only this small a part of the time.
constexpr int workPerEstimate = 20;

} // namespace

struct SharedPass::Rider {
    explicit Rider(ScanJob admitted) : job(std::move(admitted)) {}

    ScanJob job;
    ScanDriver::Stretch seen;
    Clock::time_point nextEstimate = Clock::now() + firstEstimateAfter;
    std::atomic<bool> hasFailed = false;
    /// Written by the worker that set hasFailed.
    std::exception_ptr failure;
};

SharedPass::SharedPass(std::shared_ptr<const Table> table, ScanShape shape, const Executor& executor)
    : m_table(std::move(table)), m_driver(m_table->info.rows, shape, executor), m_frames(executor.workers()) {}

SharedPass::~SharedPass() {
    for (const Rider& rider : m_riders) {
        rider.job.reply.send({Answer::Status::Cancelled});
    }
}

void SharedPass::admit(ScanJob job) {
    m_riders.emplace_back(std::move(job));
}

void SharedPass::runSlice() {
    // Riders are in the order of their arrival, so the first is the nearest to its end.
    const ScanDriver::Stretch stretch = m_driver.advance(
        m_driver.blockCount() - m_riders.front().seen.blocks,
        [this](RowRange chunk, std::size_t worker) { visit(chunk, worker); }, Clock::now() + sliceLength);

    const std::size_t left = m_riders.remove_if([&](Rider& rider) {
        rider.seen = {rider.seen.blocks + stretch.blocks, rider.seen.rows + stretch.rows};
        return settle(rider);
    });
    if (left > 0) {
        // Frames keep a buffer for every step that they ever computed.
        std::ranges::fill(m_frames, nullptr);
    }
}

void SharedPass::visit(RowRange chunk, std::size_t worker) {
    if (!m_frames[worker]) {
        m_frames[worker] = std::make_unique<Frame>(*m_table);
    }
    Frame& frame = *m_frames[worker];
    frame.moveTo(chunk);
    for (Rider& rider : m_riders) {
        if (rider.hasFailed || rider.job.reply.stopToken().stop_requested()) {
            continue;
        }
        try {
            if (Frame& chosen = rider.job.filter.apply(frame); chosen.size() > 0) {
                rider.job.add(chosen, worker);
            }
        } catch (...) {
            if (!rider.hasFailed.exchange(true)) {
                rider.failure = std::current_exception();
            }
        }
    }
}

bool SharedPass::settle(Rider& rider) const {
    const ScanJob& job = rider.job;
    const bool isComplete = rider.seen.blocks == m_driver.blockCount();
    const Clock::time_point start = Clock::now();
    Answer answer{isComplete ? Answer::Status::Exact : Answer::Status::Estimate};
    try {
        Progress(job.reply.stopToken()).throwIfCancelled();
        if (!isComplete && !rider.failure && start < rider.nextEstimate) {
            return false;
        }
        m_table->checkIntact();
        if (rider.failure) {
            std::rethrow_exception(rider.failure);
        }
        answer.progress =
            isComplete ? 1 : static_cast<double>(rider.seen.rows) / static_cast<double>(m_table->info.rows);
        if (isComplete || job.wantsEstimates) {
            answer.result = std::make_shared<Result>(job.result(1 / answer.progress));
        }
    } catch (...) {
        job.reply.sendFailure(std::current_exception());
        return true;
    }
    job.reply.send(answer);
    rider.nextEstimate = Clock::now() + std::max(estimateInterval, workPerEstimate * (Clock::now() - start));
    return isComplete;
}

} // namespace milliard
