#pragma once

#include "core/engine/reply.h"
#include "core/select/row_filter.h"

namespace milliard {

/// A query that is answered by seeing every chunk of a table once, in any order.
struct ScanJob {
    std::shared_ptr<const Table> table;
    RowFilter filter;
    /// Gets the rows that pass the filter, on all workers at once.
    std::function<void(Frame& frame, std::size_t worker)> add;
    /// Of the rows so far; `scale` is the table's rows over the rows that were seen.
    std::function<Result(double scale)> result;
    bool wantsEstimates = false;
    Reply reply;
};

} // namespace milliard
