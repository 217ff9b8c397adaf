#pragma once

#include "core/aggregate/aggregates.h"
#include "core/analysis/categories.h"
#include "core/analysis/checksum.h"
#include "core/analysis/nearest.h"
#include "core/analysis/order/row_sort.h"
#include "core/analysis/pairs/sky_index.h"
#include "core/analysis/profile.h"
#include "core/analysis/statistics/fit.h"
#include "core/analysis/statistics/quantiles.h"
#include "core/analysis/statistics/sketch.h"
#include "core/analysis/summary.h"
#include "core/binning/grid.h"
#include "core/engine/snapshot.h"

#include "core/analysis/statistics/tallies.h"
#include <stop_token>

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

/// Some rows by their places among those that pass the filter, for a browser. The first request for a filter or an
/// order may take a pass or a sort; the others are answered at once.
struct PageRequest {
    std::vector<Expression> expressions;
    /// Nulls come last. Rows that tie are in the table's order, or if it descends, against it.
    std::optional<SortKey> order;
    std::int64_t first = 0;
    std::int64_t count = 0;
    /// A row whose place is wanted too.
    std::optional<std::int64_t> located;
};

struct Page {
    std::int64_t total = 0;
    std::int64_t first = 0;
    std::vector<std::uint64_t> rows;
    Batch values;
    /// Nothing if that row does not pass the filter.
    std::optional<std::int64_t> place;
};

/// Up to `count` rows from all over those that pass the filter, and the same ones each time. They come as a Page, in
/// the table's order; its total is that of all that pass.
struct SampleRequest {
    std::vector<Expression> expressions;
    std::int64_t count = 0;
};

/// Through the sorted index of `expression`, the first row with the least value that is not below `value`.
struct FindRequest {
    Expression expression;
    Expression value;
};

/// Builds the index of these positions, which then serves cones and matches. Its Summary counts the rows in it.
struct SkyIndexRequest {
    SkyColumns position;
};

using Request = std::variant<GridRequest, SummaryRequest, CategoriesRequest, NearestRequest, ChecksumRequest,
                             ProfileRequest, RowsRequest, QuantilesRequest, FitRequest, SketchRequest, PageRequest,
                             FindRequest, SkyIndexRequest, AggregateRequest, SampleRequest, TalliesRequest>;
using Result = std::variant<Grid, Summary, Categories, Nearest, Checksum, Profile, Batch, Quantiles, Fit, Sketches,
                            Page, Aggregates, Tallies>;

/// A request about the rows of a table that pass a filter. All its expressions are resolved.
struct Query {
    TableRef table;
    std::optional<Expression> where;
    Request request;

    bool wantsEstimates = false;
    /// Without it the answer comes from a plain scan, as for timing, or to check the other ways.
    bool mayReuse = true;
    /// It goes before the others.
    bool isUnderHand = false;
    /// It belongs to a drag and will soon be replaced, so an estimate will do unless the hand rests.
    bool isProvisional = false;
    /// Until this is stopped, more grids of the same axes and filter will follow, so it pays to prepare for them.
    std::stop_token watching;

    /// The filter and the request as JSON, with expressions as text.
    std::string serialised() const;

    /// Equal for queries that have the same answer. It covers the revisions of only those columns that are used.
    Digest key() const;

    /// The places of the columns that it uses.
    std::vector<std::size_t> columns() const;
};

struct Answer {
    /// Any number of estimates and parts come first, and then exactly one of the others.
    enum class Status : std::uint8_t { Estimate, Part, Exact, Failed, Cancelled };

    enum class Way : std::uint8_t {
        /// The same query has been answered before.
        Remembered,
        /// Estimates from scattered blocks, and from the uniform sample.
        Glimpse,
        Sample,
        /// Summed from tiles or from a finer histogram in memory.
        Summed,
        /// Summed from the joint counts of the request's bins with those of a brushed axis.
        Phantom,
        Index,
        /// Only the rows that may matter were read.
        Gathered,
        Scan
    };

    Status status = Status::Exact;
    /// Empty after a failure, at the end of a stream, and in an estimate that only tells of progress.
    std::shared_ptr<const Result> result;
    /// The share of the work that is done.
    double progress = 1;
    /// Since the query was asked.
    double seconds = 0;
    Way way = Way::Scan;
    /// The share of the table's rows that the result stands on.
    double share = 1;
    /// What it took: rows of the table, and tiles that were not in memory out of all that a density grid needed.
    std::int64_t rowsRead = 0;
    int newTiles = 0;
    int tiles = 0;
    std::string error;

    bool isFinal() const { return status >= Status::Exact; }

    template <class T>
    std::shared_ptr<const T> as() const {
        return {result, std::get_if<T>(result.get())};
    }
};

} // namespace milliard
