#include "core/served/fitting.h"

#include "core/analysis/statistics/tally_builder.h"
#include "core/expr/compile.h"
#include "core/served/bytes.h"

#include <set>

namespace milliard::served {
namespace {

bool areHeldAlike(DataType one, DataType other) {
    const auto plainest = []<class T>(T) { return dataTypeOf<T>(); };
    return visitType(one, plainest) == visitType(other, plainest);
}

/// Whether a result is of the kind and the shape that a request asks for.
struct Fitting {
    bool operator()(const GridRequest& request, const Grid& grid) const {
        const auto isAlike = [](const Axis& axis, const Bins& bins) {
            return axis.bins.index() == bins.index() && binCount(axis.bins) == binCount(bins);
        };
        std::size_t cells = 1;
        for (const Axis& axis : request.axes) {
            cells *= static_cast<std::size_t>(binCount(axis.bins));
        }
        const auto isWhole = [cells](const Statistic& statistic, const GridLayer& layer) {
            return layer.values.size() == cells && (layer.integers.empty() || layer.integers.size() == cells) &&
                   (statistic.kind < Statistic::Kind::Tensor || layer.moments.size() == cells);
        };
        return std::ranges::equal(request.axes, grid.axes, isAlike) &&
               std::ranges::equal(request.statistics, grid.layers, isWhole);
    }

    bool operator()(const SummaryRequest& request, const Summary& summary) const {
        return summary.columns.size() == request.expressions.size() && summary.rows >= 0;
    }

    bool operator()(const NearestRequest& /*request*/, const Nearest& found) const { return isRow(found.row); }
    bool operator()(const FindRequest& /*request*/, const Nearest& found) const { return isRow(found.row); }
    bool operator()(const CategoriesRequest& /*request*/, const Categories& /*result*/) const { return true; }
    bool operator()(const ChecksumRequest& /*request*/, const Checksum& /*result*/) const { return true; }
    bool operator()(const ProfileRequest& /*request*/, const Profile& /*result*/) const { return true; }
    bool operator()(const SkyIndexRequest& /*request*/, const Summary& /*result*/) const { return true; }
    bool operator()(const RowsRequest& request, const Batch& batch) const { return holds(batch, request.expressions); }

    bool operator()(const QuantilesRequest& request, const Quantiles& quantiles) const {
        return quantiles.values.size() == request.shares.size();
    }

    bool operator()(const FitRequest& request, const Fit& fit) const {
        const std::size_t terms = fit.coefficients.size();
        return terms == 0 || (std::cmp_equal(terms - 1, request.degree) && fit.errors.size() == terms &&
                              fit.scaled.size() == terms && fit.covariance.size() == terms * terms);
    }

    bool operator()(const SketchRequest& request, const Sketches& sketches) const {
        return sketches.each.size() == request.expressions.size();
    }

    bool operator()(const PageRequest& request, const Page& page) const {
        return page.total >= 0 && page.total <= table.rows &&
               page.first == std::clamp<std::int64_t>(request.first, 0, page.total) &&
               std::ssize(page.rows) == std::clamp<std::int64_t>(request.count, 0, page.total - page.first) &&
               std::ranges::all_of(page.rows, [&](std::uint64_t row) { return std::cmp_less(row, table.rows); }) &&
               isRow(page.place) && page.values.rows == page.rows.size() && holds(page.values, request.expressions);
    }

    bool operator()(const SampleRequest& request, const Page& page) const {
        return (*this)(PageRequest{.expressions = request.expressions, .count = request.count}, page);
    }

    bool operator()(const TalliesRequest& request, const Tallies& tallies) const {
        return tallies.rows <= 2 * table.rows && areSound(tallies, request);
    }

    bool operator()(const AggregateRequest& request, const Aggregates& aggregates) const {
        const auto isWhole = [&](const std::vector<Expression>& keys, const Groups& groups) {
            const auto isColumn = [&](const ColumnInfo& column, const Chunk& values) {
                return !column.isArray() && areHeldAlike(column.type, values.type) && values.size == groups.size();
            };
            return groups.columns.size() == keys.size() + request.statistics.size() &&
                   std::ranges::equal(groups.columns, groups.values, isColumn);
        };
        std::size_t place = 0;
        const auto isFedEarlier = [&place](const AggregateWork::HashTable& each) {
            return each.parent.value_or(0) < place++ || !each.parent;
        };
        return std::ranges::equal(request.groupings, aggregates.groups, isWhole) &&
               std::ranges::all_of(aggregates.work.tables, isFedEarlier);
    }

    bool operator()(const auto& /*request*/, const auto& /*otherKind*/) const { return false; }

    bool isRow(const std::optional<std::int64_t>& row) const { return !row || (*row >= 0 && *row < table.rows); }

    bool holds(const Batch& batch, const std::vector<Expression>& expressions) const {
        return std::cmp_less_equal(batch.rows, table.rows) &&
               std::ranges::equal(batch.columns, expressions, [&](const Chunk& values, const Expression& expression) {
                   const StepPtr step = compile(expression, table);
                   return values.size == batch.rows * step->valuesPerRow() &&
                          (values.size == 0 || areHeldAlike(values.type, step->type));
               });
    }

    const TableInfo& table;
};

} // namespace

void requireSound(const TableInfo& table) {
    std::set<std::string_view> names;
    const auto isSound = [&names](const ColumnInfo& column) {
        double values = 1;
        for (const std::int64_t length : column.shape) {
            values *= length < 0 ? HUGE_VAL : std::max(static_cast<double>(length), 1.0);
        }
        return names.insert(column.name).second && (!column.isRagged || column.isArray()) &&
               (values <= limits::cellBytes || !column.isReadable());
    };
    if (table.rows < 0 || table.rows > limits::rows || table.columns.size() > limits::columns ||
        !std::ranges::all_of(table.columns, isSound)) {
        failAsMalformed("no table can be as it describes one");
    }
}

void requireFitting(const Answer& answer, const Query& query) {
    const bool isStream = std::holds_alternative<RowsRequest>(query.request);
    const bool isPart = answer.status == Answer::Status::Part;
    const bool needsResult = isPart || (answer.status == Answer::Status::Exact && !isStream);
    if ((isPart && !isStream) ||
        (answer.result ? !std::visit(Fitting{query.table->info()}, query.request, *answer.result) : needsResult)) {
        failAsMalformed("it does not answer what was asked");
    }
}

} // namespace milliard::served
