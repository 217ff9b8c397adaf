#pragma once

#include "core/analysis/categories.h"
#include "core/analysis/checksum.h"
#include "core/analysis/nearest.h"
#include "core/analysis/profile.h"
#include "core/analysis/summary.h"
#include "core/binning/grid.h"

namespace milliard {

/// Rows in the table's order: a window for display, or a stream for export. They arrive as Batch parts.
struct RowsRequest {
    std::vector<Expression> expressions;
    /// A row number of the table, whatever the filter.
    std::int64_t first = 0;
    std::int64_t limit = std::numeric_limits<std::int64_t>::max();
};

/// Consecutive rows that own their values.
struct Batch {
    std::size_t rows = 0;
    std::vector<Chunk> columns;
    std::vector<ChunkBuffer> storage;
};

using Request = std::variant<GridRequest, SummaryRequest, CategoriesRequest, NearestRequest, ChecksumRequest,
                             ProfileRequest, RowsRequest>;
using Result = std::variant<Grid, Summary, Categories, Nearest, Checksum, Profile, Batch>;

/// An immutable state of a table that an engine has opened. Holding it keeps the table open.
class TableSnapshot {
public:
    virtual ~TableSnapshot() = default;

    /// What opens this table again.
    virtual const std::string& source() const = 0;
    virtual const TableInfo& info() const = 0;
    /// Differs between any two sources, and between versions of one file.
    virtual Digest identity() const = 0;
};

using TableRef = std::shared_ptr<const TableSnapshot>;

/// A request about the rows of a table that pass a filter. All its expressions are resolved.
struct Query {
    TableRef table;
    std::optional<Expression> where;
    Request request;

    bool wantsEstimates = false;
    /// Off for timing.
    bool mayReuse = true;

    /// The filter and the request as JSON, with expressions as text.
    std::string serialised() const;

    /// Equal for queries that have the same answer. It covers the revisions of only those columns that are used.
    Digest key() const;
};

struct Answer {
    /// Any number of estimates and parts come first, and then exactly one of the others.
    enum class Status : std::uint8_t { Estimate, Part, Exact, Failed, Cancelled };

    Status status = Status::Exact;
    /// Empty after a failure, at the end of a stream, and in an estimate that only tells of progress.
    std::shared_ptr<const Result> result;
    /// The share of the work that is done.
    double progress = 1;
    /// Since the query was asked.
    double seconds = 0;
    bool wasCached = false;
    std::string error;

    bool isFinal() const { return status >= Status::Exact; }

    template <class T>
    std::shared_ptr<const T> as() const {
        return {result, std::get_if<T>(result.get())};
    }
};

} // namespace milliard
