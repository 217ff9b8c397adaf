#pragma once

#include "core/engine/reducer.h"
#include "core/engine/reply.h"
#include "core/select/row_filter.h"

namespace milliard {

/// The order in which work is done. Scans share a pass within a lane, or if they have one filter.
enum class Lane : std::uint8_t {
    /// Estimates, and answers from tiles and indexes: for the view under the hand, and then for the others.
    HandReply,
    Reply,
    /// Looking rows up in an index.
    Search,
    /// Passes that read only some rows, and would be held up by those that read all.
    ShortPass,
    HandPass,
    Pass,
    Background
};

/// Work that must see every block of a table once, in any order.
struct ScanJob {
    std::shared_ptr<const Table> table;
    RowFilter filter;
    /// Gets the rows that pass the filter.
    Reducer reducer;
    Reply reply;
    Lane lane = Lane::Pass;
    /// Nobody waits for it: it rides along in its lane, but keeps no other lane waiting.
    bool isChore = false;
    /// Until it has seen this share of the table, its estimates only tell of progress.
    double estimatesFrom = HUGE_VAL;
};

} // namespace milliard
