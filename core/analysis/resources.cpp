#include "core/analysis/resources.h"

#include <mutex>

namespace milliard {

void Resources::forEach(std::size_t count, const Progress& progress,
                        const std::function<void(std::size_t, std::size_t)>& work) const {
    std::mutex telling;
    executor.forEach(count, [&](std::size_t index, std::size_t worker) {
        progress.throwIfCancelled();
        if (const std::unique_lock lock(telling, std::try_to_lock); lock) {
            progress.tell(static_cast<double>(index) / static_cast<double>(count));
        }
        work(index, worker);
    });
}

void Resources::forEachStretch(std::size_t count, std::size_t length, const Progress& progress,
                               const std::function<void(std::size_t, std::size_t, std::size_t)>& work) const {
    length = std::clamp<std::size_t>((count + workers() - 1) / workers(), 1, length);
    forEach((count + length - 1) / length, progress, [&](std::size_t index, std::size_t worker) {
        work(index * length, std::min(length, count - index * length), worker);
    });
}

void ChosenRows::scan(const Resources& resources, const Progress& progress, const FrameVisitor& visit) const {
    const ScanShape shape = resources.shape;
    PerWorker<std::optional<Frame>> frames(resources);
    resources.forEach(
        static_cast<std::size_t>(shape.blocksIn(info().rows)), progress, [&](std::size_t block, std::size_t worker) {
            const std::int64_t first = static_cast<std::int64_t>(block) * shape.blockRows();
            const RowRange rows{first, static_cast<std::size_t>(std::min(shape.blockRows(), info().rows - first))};
            BlockWalk(filter, shape, rows)
                .run(frames[worker] ? *frames[worker] : frames[worker].emplace(*table),
                     [&](Frame& chosen) { visit(chosen, worker); });
        });
    table->checkIntact();
}

} // namespace milliard
