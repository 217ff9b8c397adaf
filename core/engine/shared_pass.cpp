#include "core/engine/shared_pass.h"

#include <algorithm>

namespace milliard {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration sliceLength = 10ms;
constexpr Clock::duration firstEstimateAfter = 60ms;
constexpr Clock::duration estimateInterval = 200ms;
constexpr Clock::duration longChore = 2s;
/// Estimates of a large grid come less often, so that they take only this small a part of the time.
constexpr int workPerEstimate = 20;

} // namespace

struct SharedPass::Rider {
    explicit Rider(ScanJob given) : job(std::move(given)) {}

    /// Does nothing once the rider has failed or was cancelled.
    template <class Work>
    void attempt(const Work& work) {
        if (hasFailed || job.reply.stopToken().stop_requested()) {
            return;
        }
        try {
            work();
        } catch (...) {
            if (!hasFailed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    }

    ScanJob job;
    ScanDriver::Stretch seen;
    std::atomic<std::int64_t> rowsRead = 0;
    Clock::time_point admitted = Clock::now();
    Clock::time_point nextEstimate = admitted + firstEstimateAfter;
    std::atomic<bool> hasFailed = false;
    /// Written by the worker that set hasFailed.
    std::exception_ptr failure;
};

SharedPass::SharedPass(std::shared_ptr<const Table> table, Lane lane, ScanShape shape, const Executor& executor)
    : m_table(std::move(table)), m_lane(lane), m_shape(shape), m_driver(m_table->info.rows, shape, executor),
      m_frames(executor.workers()) {}

SharedPass::~SharedPass() {
    for (const Rider& rider : m_riders) {
        rider.job.reply.send({Answer::Status::Cancelled});
    }
}

void SharedPass::admit(ScanJob job) {
    m_riders.emplace_back(std::move(job));
}

bool SharedPass::suits(const ScanJob& job) const {
    // The views that follow a lasso are as urgent as the one that it was drawn in, and are done sooner together.
    const auto hasSameFilter = [&](const Rider& rider) {
        return job.filter.members && rider.job.filter.members == job.filter.members;
    };
    const auto isFull = [](Lane lane) { return lane == Lane::HandPass || lane == Lane::Pass; };
    return job.table == m_table &&
           (job.lane == m_lane || (isFull(job.lane) && isFull(m_lane) && std::ranges::any_of(m_riders, hasSameFilter)));
}

Lane SharedPass::urgency() const {
    Lane urgency = Lane::Background;
    for (const Rider& rider : m_riders) {
        urgency = rider.job.isChore ? urgency : std::min({urgency, m_lane, rider.job.lane});
    }
    return urgency;
}

std::optional<double> SharedPass::choreProgress() const {
    const Rider& oldest = m_riders.front();
    if (urgency() != Lane::Background || Clock::now() < oldest.admitted + longChore) {
        return std::nullopt;
    }
    return static_cast<double>(oldest.seen.blocks) / static_cast<double>(m_driver.blockCount());
}

void SharedPass::dropCancelled(bool andChores) {
    m_riders.remove_if([andChores](const Rider& rider) {
        const bool isCancelled = rider.job.reply.stopToken().stop_requested() || (andChores && rider.job.isChore);
        if (isCancelled) {
            rider.job.reply.send({Answer::Status::Cancelled});
        }
        return isCancelled;
    });
}

void SharedPass::runSlice(const std::atomic<bool>& isInterrupted) {
    // Riders are in the order of their arrival, so the first is the nearest to its end.
    const ScanDriver::Stretch stretch = m_driver.advance(
        m_driver.blockCount() - m_riders.front().seen.blocks,
        [this](RowRange block, std::size_t worker) { visit(block, worker); },
        [&isInterrupted, end = Clock::now() + sliceLength] { return isInterrupted || Clock::now() >= end; });

    const std::size_t left = m_riders.remove_if([&](Rider& rider) {
        rider.seen = {rider.seen.blocks + stretch.blocks, rider.seen.rows + stretch.rows};
        return settle(rider);
    });
    if (left > 0) {
        // Frames keep a buffer for every step that they ever computed.
        std::ranges::fill(m_frames, nullptr);
    }
}

void SharedPass::visit(RowRange block, std::size_t worker) {
    if (!m_frames[worker]) {
        m_frames[worker] = std::make_unique<Frame>(*m_table);
    }
    Frame& frame = *m_frames[worker];
    struct Follower {
        Rider& rider;
        BlockWalk walk;
        BlockWalk::Taker take;
    };
    std::vector<Follower> followers;
    for (Rider& rider : m_riders) {
        Follower follower{rider, {rider.job.filter, m_shape, block}, [&rider, worker](Frame& chosen) {
                              rider.job.reducer.add(chosen, worker);
                          }};
        rider.rowsRead += static_cast<std::int64_t>(follower.walk.rowsToRead());
        if (follower.walk.needsEveryChunk()) {
            followers.push_back(std::move(follower));
        } else {
            rider.attempt([&] { follower.walk.run(frame, follower.take); });
        }
    }
    m_shape.forEachChunk(block, [&](RowRange chunk) {
        frame.moveTo(chunk);
        for (Follower& follower : followers) {
            follower.rider.attempt([&] { follower.walk.takeFrom(frame, follower.take); });
        }
    });
    for (Follower& follower : followers) {
        follower.rider.attempt([&] { follower.walk.finish(); });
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
        answer.share = answer.progress;
        answer.rowsRead = rider.rowsRead;
        answer.way = isComplete && answer.rowsRead < m_table->info.rows ? Answer::Way::Gathered : Answer::Way::Scan;
        if (isComplete || answer.share >= job.estimatesFrom) {
            answer.result = std::make_shared<Result>(job.reducer.result(1 / answer.share));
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
