#include "core/engine/ordered_reads.h"

#include "core/expr/compile.h"
#include "core/expr/conversion.h"

#include <cmath>

namespace milliard {
namespace {

std::vector<Frame> frameForEachWorker(const ReadContext& context) {
    std::vector<Frame> frames;
    frames.reserve(context.executor.workers());
    while (frames.size() < context.executor.workers()) {
        frames.emplace_back(context.table);
    }
    return frames;
}

/// `picks` must outlast the use of the frame.
Frame& choose(Frame& frame, RowRange rows, const RowFilter& filter, std::vector<std::uint32_t>& picks) {
    const bool areKnown = filter.members && filter.members->list(rows, picks);
    frame.moveTo(areKnown ? RowRange{rows.first, picks.size(), picks.data()} : rows);
    return areKnown ? frame : filter.apply(frame);
}

void truncate(Batch& batch, std::size_t rows) {
    for (Chunk& column : batch.columns) {
        column.size = column.size / batch.rows * rows;
    }
    batch.rows = rows;
}

} // namespace

void streamRows(const RowsRequest& request, const ReadContext& context, ScanShape shape,
                const std::function<void(Batch, double)>& deliver) {
    const std::int64_t tableRows = context.table.info.rows;
    std::vector<StepPtr> steps;
    std::size_t valuesPerRow = 1;
    for (const Expression& expression : request.expressions) {
        valuesPerRow += steps.emplace_back(compile(expression, context.table.info))->valuesPerRow();
    }
    constexpr std::size_t valuesPerBatch = 1 << 18;
    const auto chunkRows = static_cast<std::int64_t>(std::clamp<std::size_t>(
        valuesPerBatch / valuesPerRow, 1, std::min(maxChunkRows, shape.chunkRows * shape.chunksPerBlock)));
    std::vector<Frame> frames = frameForEachWorker(context);

    std::int64_t wanted = request.limit;
    // Waves start small, so that a short window does not pay for a long stream's read-ahead.
    std::int64_t waveRows = std::min(wanted, chunkRows);
    for (std::int64_t next = std::max<std::int64_t>(request.first, 0); next < tableRows && wanted > 0;) {
        context.progress.throwIfCancelled();
        const std::int64_t end = std::min(next + waveRows, tableRows);
        std::vector<Batch> wave((end - next + chunkRows - 1) / chunkRows);
        context.executor.forEach(wave.size(), [&](std::size_t index, std::size_t worker) {
            const std::int64_t first = next + static_cast<std::int64_t>(index) * chunkRows;
            std::vector<std::uint32_t> picks;
            Frame& chosen = choose(frames[worker], {first, static_cast<std::size_t>(std::min(chunkRows, end - first))},
                                   context.filter, picks);
            Batch& batch = wave[index];
            batch.rows = chosen.size();
            batch.storage.resize(batch.rows > 0 ? steps.size() : 0);
            for (std::size_t column = 0; column < batch.storage.size(); ++column) {
                batch.columns.push_back(batch.storage[column].copy(chosen.evaluate(*steps[column])));
            }
        });
        context.table.checkIntact();
        for (Batch& batch : wave) {
            if (batch.rows > 0 && wanted > 0) {
                truncate(batch, std::min(batch.rows, static_cast<std::size_t>(wanted)));
                wanted -= static_cast<std::int64_t>(batch.rows);
                deliver(std::move(batch), static_cast<double>(end) / static_cast<double>(tableRows));
            }
        }
        next = end;
        waveRows = std::min(2 * waveRows, 8 * chunkRows * std::ssize(frames));
    }
}

Profile sampleProfile(const ProfileRequest& request, const ReadContext& context) {
    constexpr std::size_t enoughValues = 100'000;
    constexpr std::int64_t blocksAtOnce = 256;
    const StepPtr step = compileNumber(request.expression, context.table.info);
    const StepPtr real = toFloat64(step);
    std::vector<Frame> frames = frameForEachWorker(context);
    std::vector<std::vector<double>> found(frames.size());
    const auto visit = [&](RowRange rows, std::size_t worker) {
        std::vector<std::uint32_t> picks;
        if (Frame& chosen = choose(frames[worker], rows, context.filter, picks); chosen.size() > 0) {
            std::ranges::copy_if(chosen.evaluate(*real).values<double>(), std::back_inserter(found[worker]),
                                 [](double value) { return std::isfinite(value); });
        }
    };

    ScanDriver driver(context.table.info.rows, {256, 1, 1}, context.executor);
    ScanDriver::Stretch seen;
    std::vector<double> sample;
    while (seen.blocks < driver.blockCount() && sample.size() < enoughValues) {
        context.progress.throwIfCancelled();
        const ScanDriver::Stretch stretch =
            driver.advance(std::min(blocksAtOnce, driver.blockCount() - seen.blocks), visit);
        seen = {seen.blocks + stretch.blocks, seen.rows + stretch.rows};
        for (std::vector<double>& values : found) {
            sample.insert(sample.end(), values.begin(), values.end());
            values.clear();
        }
    }
    context.table.checkIntact();
    return Profile::of(std::move(sample), step->type,
                       static_cast<double>(seen.rows) / static_cast<double>(context.table.info.rows));
}

} // namespace milliard
