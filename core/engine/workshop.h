#pragma once

#include "core/engine/brush_phantoms.h"
#include "core/engine/fine_histograms.h"
#include "core/engine/indexer.h"
#include "core/engine/result_cache.h"
#include "core/engine/scheduler.h"
#include "core/engine/surveys.h"

namespace milliard {

/// The parts of a local engine. The scheduler comes last, so that its threads end before anything that they use.
struct Workshop {
    Workshop(const Executor& executor, const Tuning& tuning) : executor(executor), tuning(tuning) {}

    bool isLarge(const Table& table) const { return table.info.rows >= tuning.largeRows; }

    bool keepsIndexes() const { return tuning.preparation == Tuning::Preparation::Kept; }
    Resources resources() const { return {executor, Scratch(workBytes), tuning.shape, tuning.work}; }

    const Executor& executor;
    const Tuning tuning;
    /// What each sort, join or match may hold in memory.
    std::atomic<std::size_t> workBytes = 0;
    ResultCache cache{0};
    Indexer indexer{tuning, executor.workers()};
    Surveys surveys{*this};
    FineHistograms fineHistograms{*this};
    BrushPhantoms brushPhantoms{*this};
    Scheduler scheduler{tuning.shape, executor, tuning.isShared};
};

} // namespace milliard
