#pragma once

#include "core/engine/scan_job.h"

#include <list>

namespace milliard {

/// One walk round a table that serves all its waiting jobs. A job joins wherever the walk has got to, and leaves
/// when it is back there. The walk advances in short slices; between them the workers rest, so that jobs can come and
/// go and estimates can be taken without a lock.
class SharedPass {
public:
    SharedPass(std::shared_ptr<const Table> table, Lane lane, ScanShape shape, const Executor& executor);
    /// Tells the jobs that are left that they were cancelled.
    ~SharedPass();

    bool suits(const ScanJob& job) const;
    bool isIdle() const { return m_riders.empty(); }
    /// The most urgent lane of its own and its jobs', unless only chores are left.
    Lane urgency() const;
    /// If only chores are left, and the oldest has been running for long.
    std::optional<double> choreProgress() const;

    void admit(ScanJob job);
    void dropCancelled(bool andChores);
    /// Ends early once `isInterrupted` is set.
    void runSlice(const std::atomic<bool>& isInterrupted);

private:
    struct Rider;

    void visit(RowRange block, std::size_t worker);
    /// Sends what is due, and returns whether that was the final answer.
    bool settle(Rider& rider) const;

    std::shared_ptr<const Table> m_table;
    Lane m_lane;
    ScanShape m_shape;
    ScanDriver m_driver;
    std::list<Rider> m_riders;
    std::vector<std::unique_ptr<Frame>> m_frames;
};

} // namespace milliard
