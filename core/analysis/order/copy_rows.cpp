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
    ChunkBuffer buffer;
};

/// Batches are fetched side by side, but each column must take them in their order.
class Turns {
public:
    explicit Turns(std::size_t columns) : m_due(columns) {}

    /// False if another worker has given up.
    bool await(std::size_t column, std::size_t batch) const {
        for (std::size_t due = m_due[column]; due < batch; due = m_due[column]) {
            m_due[column].wait(due);
        }
        return m_due[column] == batch;
    }

    void pass(std::size_t column) {
        ++m_due[column];
        m_due[column].notify_all();
    }

    void giveUp() {
        for (std::atomic<std::size_t>& due : m_due) {
            due = SIZE_MAX / 2;
            due.notify_all();
        }
    }

private:
    std::vector<std::atomic<std::size_t>> m_due;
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
        Turns turns(width);
        std::atomic<std::size_t> taken = 0;
        const auto copyBatches = [&](Fetched& fetched) {
            for (std::size_t batch = taken++; batch * batchRows < rows; batch = taken++) {
                fetched.rows.resize(std::min(batchRows, rows - batch * batchRows));
                from.listRows(batch * batchRows, fetched.rows);
                fetched.gather.aimAt(fetched.rows, from.table);
                for (std::size_t column = 0; column < width; ++column) {
                    progress.throwIfCancelled();
                    const Chunk chunk = fetched.gather.read(*from.steps[first + column], fetched.buffer);
                    if (!turns.await(column, batch)) {
                        return;
                    }
                    if (column == 0) {
                        progress.report((static_cast<double>(first) +
                                         static_cast<double>(width * batch * batchRows) / static_cast<double>(rows)) /
                                        static_cast<double>(from.steps.size()));
                    }
                    to[first + column].append(chunk);
                    turns.pass(column);
                }
            }
        };
        resources.executor.forEach(batches.size(), [&](std::size_t index, std::size_t) {
            try {
                copyBatches(batches[index]);
            } catch (...) {
                turns.giveUp();
                throw;
            }
        });
    }
    from.table.checkIntact();
}

} // namespace milliard
