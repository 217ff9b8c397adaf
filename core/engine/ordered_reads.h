#pragma once

#include "core/engine/request.h"
#include "core/scan/progress.h"
#include "core/scan/scan_driver.h"
#include "core/select/row_filter.h"

namespace milliard {

/// What the reads that cannot join a shared pass work on.
struct ReadContext {
    const Table& table;
    const RowFilter& filter;
    const Executor& executor;
    const Progress& progress;
};

/// Evaluates in parallel, and delivers in the table's order, with the share of the table that has been read.
void streamRows(const RowsRequest& request, const ReadContext& context, ScanShape shape,
                const std::function<void(Batch batch, double done)>& deliver);

/// Reads small scattered blocks until it has enough values, so it costs the same at any size. Always the same blocks.
Profile sampleProfile(const ProfileRequest& request, const ReadContext& context);

} // namespace milliard
