#pragma once

#include "core/served/messages.h"

#include <tuple>

// The fields of each record, in the order in which they are sent. A change here needs a new protocolVersion.
namespace milliard::served {

template <class Record>
struct Fields;

#define MILLIARD_FIELDS(Record, ...)                                                                                   \
    template <>                                                                                                        \
    struct Fields<Record> {                                                                                            \
        static auto of(auto& r) {                                                                                      \
            return std::tie(__VA_ARGS__);                                                                              \
        }                                                                                                              \
    }

MILLIARD_FIELDS(Digest, r.low, r.high);
MILLIARD_FIELDS(Point, r.x, r.y);
MILLIARD_FIELDS(Interval, r.low, r.high);
MILLIARD_FIELDS(Quantum, r.step, r.origin);
MILLIARD_FIELDS(ColumnInfo, r.name, r.type, r.unit, r.ucd, r.description, r.shape, r.timeUnit, r.mayHoldNulls,
                r.isRagged, r.isBlank, r.unreadableBecause);
MILLIARD_FIELDS(HeaderEntry, r.key, r.value, r.comment);
MILLIARD_FIELDS(Origin, r.source, r.selection, r.keywords);
MILLIARD_FIELDS(TableInfo, r.name, r.rows, r.columns, r.description, r.header, r.origin);
MILLIARD_FIELDS(EvenBins, r.low, r.high, r.count);
MILLIARD_FIELDS(LatticeBins, r.level, r.first, r.count, r.quantum);
MILLIARD_FIELDS(RoundBins, r.digit, r.exponent, r.first, r.count);
MILLIARD_FIELDS(IntegerBins, r.first, r.width, r.count);
MILLIARD_FIELDS(CategoryBins, r.names);
MILLIARD_FIELDS(Axis, r.expression, r.bins);
MILLIARD_FIELDS(Statistic, r.kind, r.arguments, r.weight);
MILLIARD_FIELDS(SortKey, r.expression, r.isDescending);

MILLIARD_FIELDS(GridRequest, r.axes, r.statistics);
MILLIARD_FIELDS(SummaryRequest, r.expressions);
MILLIARD_FIELDS(CategoriesRequest, r.expression);
MILLIARD_FIELDS(NearestRequest, r.x, r.y, r.place, r.reach);
MILLIARD_FIELDS(ChecksumRequest, r.expressions);
MILLIARD_FIELDS(ProfileRequest, r.expression);
MILLIARD_FIELDS(RowsRequest, r.expressions, r.first, r.limit);
MILLIARD_FIELDS(QuantilesRequest, r.expression, r.shares, r.wantsMad);
MILLIARD_FIELDS(FitRequest, r.x, r.y, r.error, r.degree);
MILLIARD_FIELDS(SketchRequest, r.expressions);
MILLIARD_FIELDS(PageRequest, r.expressions, r.order, r.first, r.count, r.located);
MILLIARD_FIELDS(FindRequest, r.expression, r.value);
MILLIARD_FIELDS(SkyIndexRequest, r.position.longitude, r.position.latitude);
MILLIARD_FIELDS(AggregateRequest, r.groupings, r.statistics, r.mostGroups, r.memoryBytes, r.allowsPhantoms);
MILLIARD_FIELDS(SampleRequest, r.expressions, r.count);
MILLIARD_FIELDS(TalliesRequest, r.expressions, r.cores, r.condition);
MILLIARD_FIELDS(Query, r.where, r.request, r.wantsEstimates, r.mayReuse, r.isUnderHand, r.isProvisional);

MILLIARD_FIELDS(Moments, r.weight, r.mean, r.scatter);
MILLIARD_FIELDS(JointMoments, r.x, r.y, r.jointScatter);
MILLIARD_FIELDS(GridLayer, r.values, r.integers, r.moments);
MILLIARD_FIELDS(Grid, r.axes, r.layers, r.inside, r.outside, r.null);
MILLIARD_FIELDS(ColumnSummary, r.count, r.min, r.max, r.mean, r.deviation);
MILLIARD_FIELDS(Summary, r.rows, r.columns);
MILLIARD_FIELDS(Categories, r.counts);
MILLIARD_FIELDS(Nearest, r.row);
MILLIARD_FIELDS(Checksum, r.sum);
MILLIARD_FIELDS(Profile, r.values, r.extremes, r.bulk, r.quantum);
MILLIARD_FIELDS(Quantiles, r.values, r.mad);
MILLIARD_FIELDS(Fit, r.rows, r.correlation, r.coefficients, r.errors, r.chiSquared, r.centre, r.scale, r.scaled,
                r.covariance);
MILLIARD_FIELDS(Sketch, r.nullShare, r.bars);
MILLIARD_FIELDS(Sketches, r.each, r.areExact);
MILLIARD_FIELDS(Page, r.total, r.first, r.rows, r.values, r.place);
MILLIARD_FIELDS(AggregateWork::HashTable, r.keys, r.parent, r.isPhantom, r.buckets, r.bytes, r.estimatedGroups,
                r.runLength, r.predictedRate, r.probes, r.collisions);
MILLIARD_FIELDS(AggregateWork, r.tables, r.probes, r.evictions, r.probeCost, r.evictionCost, r.rowCost, r.flushCost);
MILLIARD_FIELDS(Aggregates, r.rows, r.groups, r.work);
MILLIARD_FIELDS(Tallies, r.rows, r.counts, r.rowsWhereTrue, r.countsWhereTrue);
MILLIARD_FIELDS(Answer, r.status, r.progress, r.way, r.share, r.rowsRead, r.newTiles, r.tiles, r.error, r.result);

MILLIARD_FIELDS(Engine::Indexing::Cost, r.seconds, r.secondsWriting, r.bytes);
MILLIARD_FIELDS(Engine::Indexing, r.subject, r.progress, r.isIdle, r.problem, r.latest);
MILLIARD_FIELDS(Opening, r.table);
MILLIARD_FIELDS(Offer, r.version, r.info);
MILLIARD_FIELDS(Question, r.session, r.table, r.version, r.watch, r.query);
MILLIARD_FIELDS(WatchNews, r.session, r.kept, r.ended);

#undef MILLIARD_FIELDS

/// The highest value of each enumeration.
constexpr DataType lastOf(DataType /*any*/) {
    return DataType::Time;
}
constexpr TimeUnit lastOf(TimeUnit /*any*/) {
    return TimeUnit::Nanosecond;
}
constexpr Statistic::Kind lastOf(Statistic::Kind /*any*/) {
    return Statistic::Kind::Vector;
}
constexpr Answer::Status lastOf(Answer::Status /*any*/) {
    return Answer::Status::Cancelled;
}
constexpr Answer::Way lastOf(Answer::Way /*any*/) {
    return Answer::Way::Scan;
}

} // namespace milliard::served
