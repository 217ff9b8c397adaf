#pragma once

#include "core/scan/executor.h"
#include "core/scan/progress.h"
#include "core/select/row_filter.h"
#include "core/table/scratch.h"

namespace milliard {

/// How much is done at a time. Tests shrink them, so that a few rows take the ways of many.
struct WorkSizes {
    /// Entries that are sorted at once, as they come and as they leave.
    std::size_t run = std::size_t{1} << 22;
    std::size_t slice = std::size_t{1} << 17;
    /// Scattered rows that all workers together fetch at once.
    std::size_t wave = std::size_t{1} << 23;
    /// More groups than this are found by sorting, and not by hashing.
    std::size_t hashedGroups = std::size_t{1} << 21;
};

/// What work of more than one pass runs on.
struct Resources {
    const Executor& executor;
    Scratch scratch;
    ScanShape shape;
    WorkSizes sizes;

    std::size_t workers() const { return executor.workers(); }
    std::size_t batchRows() const { return std::max<std::size_t>(sizes.wave / workers(), 1); }

    /// Executor::forEach, with progress and cancellation.
    void forEach(std::size_t count, const Progress& progress,
                 const std::function<void(std::size_t index, std::size_t worker)>& work) const;
    /// The same for stretches of at most `length` among `count` items.
    void
    forEachStretch(std::size_t count, std::size_t length, const Progress& progress,
                   const std::function<void(std::size_t first, std::size_t count, std::size_t worker)>& work) const;
};

using FrameVisitor = std::function<void(Frame& frame, std::size_t worker)>;

/// The rows of a table that pass a filter.
struct ChosenRows {
    std::shared_ptr<const Table> table;
    RowFilter filter;

    const TableInfo& info() const { return table->info; }
    /// On all workers, in no order. No frame is empty.
    void scan(const Resources& resources, const Progress& progress, const FrameVisitor& visit) const;
};

/// One for each worker, on a cache line of its own.
template <class T>
class PerWorker {
public:
    explicit PerWorker(std::size_t workers) : m_slots(workers) {}
    explicit PerWorker(const Resources& resources) : PerWorker(resources.workers()) {}

    T& operator[](std::size_t worker) { return m_slots[worker].value; }
    template <class Visit>
    void forEach(const Visit& visit) {
        for (Slot& slot : m_slots) {
            visit(slot.value);
        }
    }

private:
    struct alignas(64) Slot {
        T value{};
    };
    std::vector<Slot> m_slots;
};

} // namespace milliard
