#include "core/node/explore/vetting.h"

#include "core/base/overloaded.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/served/limits.h"

namespace milliard::node {
namespace {

bool makeSense(const Bins& bins) {
    const auto isWithin = [](std::int64_t number, std::int64_t most) { return number >= -most && number <= most; };
    constexpr std::int64_t farthestBin = std::int64_t{1} << 60;
    const auto check = Overloaded{
        [&](const LatticeBins& b) {
            return isWithin(b.level, 1'100) && isWithin(b.first, farthestBin) && b.quantum.step >= 0 &&
                   std::isfinite(b.quantum.step) && std::isfinite(b.quantum.origin);
        },
        [&](const RoundBins& b) { return b.digit >= 1 && isWithin(b.exponent, 400) && isWithin(b.first, farthestBin); },
        [](const IntegerBins& b) { return b.width >= 1; }, [](const auto&) { return true; }};
    return binCount(bins) >= 1 && std::visit(check, bins);
}

void checkValueCount(double values, std::string_view what) {
    if (values > served::answerValues) {
        fail("this server gives at most {} values in one {}, and this one would have {:g}",
             withCommas(served::answerValues), what, values);
    }
}

void vetGrid(const GridRequest& request) {
    auto values = static_cast<double>(std::max<std::size_t>(request.statistics.size(), 1));
    for (const Axis& axis : request.axes) {
        if (!makeSense(axis.bins)) {
            fail("the bins of the axis {} make no sense", shortened(axis.expression.text()));
        }
        values *= static_cast<double>(binCount(axis.bins));
    }
    checkValueCount(values, "grid");
}

} // namespace

Query vetted(Query query, const TapSettings& limits) {
    const TableInfo& table = query.table->info();
    std::visit(
        [&]<class Kind>(Kind& request) {
            if constexpr (requires { request.expressions; }) {
                if (request.expressions.size() > milliard::limits::columns) {
                    fail("a query may have at most {} columns", withCommas(milliard::limits::columns));
                }
            }
            if constexpr (std::is_same_v<Kind, GridRequest>) {
                vetGrid(request);
            } else if constexpr (std::is_same_v<Kind, AggregateRequest>) {
                if (request.memoryBytes > served::groupingBytes) {
                    fail("a server gives group-bys a memory of at most {} MiB", served::groupingBytes >> 20U);
                }
                request.mostGroups = std::min(request.mostGroups, static_cast<std::size_t>(limits.rows));
            } else if constexpr (std::is_same_v<Kind, PageRequest> || std::is_same_v<Kind, SampleRequest>) {
                std::size_t width = 1;
                for (const Expression& expression : request.expressions) {
                    width += compile(expression, table)->valuesPerRow();
                }
                checkValueCount(static_cast<double>(width) * static_cast<double>(mostRowsOf(query)), "page");
            }
        },
        query.request);
    return query;
}

std::int64_t mostRowsOf(const Query& query) {
    const auto among = [rows = query.table->info().rows](std::int64_t first, std::int64_t count) {
        return std::clamp<std::int64_t>(count, 0, rows - std::clamp<std::int64_t>(first, 0, rows));
    };
    return std::visit(Overloaded{[&](const RowsRequest& request) { return among(request.first, request.limit); },
                                 [&](const PageRequest& request) { return among(request.first, request.count); },
                                 [&](const SampleRequest& request) { return among(0, request.count); },
                                 [](const auto&) { return std::int64_t{0}; }},
                      query.request);
}

int secondsFor(const milliard::Request& request, const TapSettings& limits) {
    const auto* page = std::get_if<PageRequest>(&request);
    const bool isLong = std::holds_alternative<RowsRequest>(request) || std::holds_alternative<FindRequest>(request) ||
                        std::holds_alternative<SkyIndexRequest>(request) || (page != nullptr && page->order);
    return isLong ? limits.asyncSeconds : limits.syncSeconds;
}

} // namespace milliard::node
