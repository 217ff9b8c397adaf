#include "core/analysis/order/copy_rows.h"

#include "core/analysis/order/gather.h"
#include <atomic>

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

/// Work whose parts are prepared side by side, and finished one after another in their order.
class Turns {
public:
    /// For each worker. If one throws, the others stop.
    void take(std::size_t count, const std::function<void(std::size_t)>& prepare,
              const std::function<void(std::size_t)>& finish) {
        try {
            for (std::size_t turn = m_taken++; turn < count; turn = m_taken++) {
                prepare(turn);
                for (std::size_t due = m_due; due != turn; due = m_due) {
                    if (due >= failed) {
                        return;
                    }
                    m_due.wait(due);
                }
                finish(turn);
                ++m_due;
                m_due.notify_all();
            }
        } catch (...) {
            m_due = failed;
            m_due.notify_all();
            throw;
        }
    }

private:
    static constexpr std::size_t failed = SIZE_MAX / 2;
    std::atomic<std::size_t> m_taken = 0;
    std::atomic<std::size_t> m_due = 0;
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
        const std::size_t batchRows =
            std::clamp<std::size_t>(rows / batches.size() + 1, 1,
                                    resources.batchRows() * bytesPerRowAtOnce / std::max(bytes, bytesPerRowAtOnce) + 1);
        // Writes to one file exclude each other anyway, so one worker appends while the others fetch.
        Turns turns;
        resources.executor.forEach(batches.size(), [&](std::size_t index, std::size_t) {
            Fetched& batch = batches[index];
            const auto fetch = [&](std::size_t turn) {
                batch.rows.resize(std::min(batchRows, rows - turn * batchRows));
                from.listRows(turn * batchRows, batch.rows);
                batch.gather.aimAt(batch.rows, from.table);
                batch.buffers.resize(width);
                batch.columns.resize(width);
                for (std::size_t column = 0; column < width; ++column) {
                    progress.throwIfCancelled();
                    batch.columns[column] = batch.gather.read(*from.steps[first + column], batch.buffers[column]);
                }
            };
            turns.take((rows + batchRows - 1) / batchRows, fetch, [&](std::size_t turn) {
                progress.report((static_cast<double>(first) +
                                 static_cast<double>(width * turn * batchRows) / static_cast<double>(rows)) /
                                static_cast<double>(from.steps.size()));
                for (std::size_t column = 0; column < width; ++column) {
                    to[first + column].append(batch.columns[column]);
                }
            });
        });
    }
    from.table.checkIntact();
}

} // namespace milliard
