#pragma once

#include "core/engine/request.h"
#include "core/expr/frame.h"

namespace milliard {

/// Makes a result of rows that come in any order.
struct Reducer {
    /// For the requests that one pass answers. Throws Error.
    static Reducer of(const Request& request, const TableInfo& table, std::size_t workers);

    /// On all workers at once.
    std::function<void(Frame& frame, std::size_t worker)> add;
    /// Of the rows so far; `scale` is the table's rows over the rows that were seen.
    std::function<Result(double scale)> result;
};

/// About what it takes in memory.
std::size_t bytesOf(const Grid& grid);

} // namespace milliard
