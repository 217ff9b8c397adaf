#include "core/analysis/order/copy_rows.h"

#include "core/analysis/order/gather.h"

namespace milliard {
namespace {

constexpr std::size_t bytesPerRowAtOnce = 32;

std::size_t bytesPerRow(const Step& step) {
    return step.valuesPerRow() * (step.type == DataType::String ? 64 : byteSize(step.type));
}

struct Fetched {
    Gather gather;
    std::vector<std::uint64_t> rows;
    std::vector<ChunkBuffer> buffers;
    std::vector<Chunk> columns;
};

} // namespace

void copyRows(const CopiedColumns& from, std::size_t rows, std::span<ColumnAppender> to, const Resources& resources,
              const Progress& progress) {
    std::vector<Fetched> batches(resources.workers());
    for (std::size_t first = 0, end = 0; first < from.steps.size(); first = end) {
        std::size_t bytes = bytesPerRow(*from.steps[end++]);
        while (end < from.steps.size() && bytes + bytesPerRow(*from.steps[end]) <= bytesPerRowAtOnce) {
            bytes += bytesPerRow(*from.steps[end++]);
        }
        const std::size_t width = end - first;
        const std::size_t waveRows =
            std::max<std::size_t>(resources.sizes.wave * bytesPerRowAtOnce / std::max(bytes, bytesPerRowAtOnce), 1);

        for (std::size_t done = 0; done < rows; done += waveRows) {
            progress.report(
                (static_cast<double>(first) + static_cast<double>(width * done) / static_cast<double>(rows)) /
                static_cast<double>(from.steps.size()));
            const std::size_t count = std::min(waveRows, rows - done);
            resources.executor.forEach(batches.size(), [&](std::size_t index, std::size_t) {
                Fetched& batch = batches[index];
                const std::size_t start = count * index / batches.size();
                batch.rows.resize(count * (index + 1) / batches.size() - start);
                from.listRows(done + start, batch.rows);
                batch.gather.aimAt(batch.rows, from.table);
                batch.buffers.resize(width);
                batch.columns.resize(width);
                for (std::size_t column = 0; column < width; ++column) {
                    progress.throwIfCancelled();
                    batch.columns[column] = batch.gather.read(*from.steps[first + column], batch.buffers[column]);
                }
            });
            resources.executor.forEach(width, [&](std::size_t column, std::size_t) {
                for (const Fetched& batch : batches) {
                    to[first + column].append(batch.columns[column]);
                }
            });
        }
    }
    from.table.checkIntact();
}

} // namespace milliard
