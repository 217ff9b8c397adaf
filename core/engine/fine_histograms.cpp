#include "core/engine/fine_histograms.h"

#include "core/binning/fine_histogram.h"
#include "core/engine/row_plan.h"
#include "core/engine/workshop.h"
#include "core/expr/compile.h"

namespace milliard {
namespace {

/// The latest first.
using Shelf = std::vector<std::shared_ptr<const FineHistogram>>;

bool isHistogram(const GridRequest& request) {
    return request.axes.size() == 1 && request.statistics.size() == 1 &&
           request.statistics[0].kind == Statistic::Kind::Count;
}

Digest shelfKey(const Query& query, const Expression& x) {
    Query subject = query;
    std::get<GridRequest>(subject.request).axes = {{x, {}}};
    return subject.key().with("fine");
}

/// The edge, if this is a FineHistogram::sidesAxis().
std::optional<double> partingEdge(const Axis& axis) {
    const auto* bins = std::get_if<IntegerBins>(&axis.bins);
    if (!axis.expression.isCallOf("<", 2) || bins == nullptr || bins->first != 0 || bins->width != 1 ||
        bins->count != 2) {
        return std::nullopt;
    }
    const auto* edge = std::get_if<double>(&axis.expression.arguments()[1].value());
    return edge != nullptr && std::isfinite(*edge) ? std::optional(*edge) : std::nullopt;
}

} // namespace

std::optional<Grid> FineHistograms::answer(const Query& query) const {
    const auto& request = std::get<GridRequest>(query.request);
    if (!isHistogram(request)) {
        return std::nullopt;
    }
    const Axis& axis = request.axes[0];
    const std::optional<double> edge = partingEdge(axis);
    if (const auto shelf =
            m_shop.cache.find<const Shelf>(shelfKey(query, edge ? axis.expression.arguments()[0] : axis.expression))) {
        for (const std::shared_ptr<const FineHistogram>& fine : *shelf) {
            if (std::optional<Grid> grid = edge ? fine->sidesOf(*edge) : fine->summedInto(axis.bins)) {
                return grid;
            }
        }
    }
    return std::nullopt;
}

void FineHistograms::prepareFor(const std::shared_ptr<const Table>& table, const Query& query) {
    const auto& request = std::get<GridRequest>(query.request);
    if (!isHistogram(request) || partingEdge(request.axes[0]) || answer(query)) {
        return;
    }
    const Axis& axis = request.axes[0];
    const Digest key = shelfKey(query, axis.expression);
    const std::optional<Bins> bins = FineHistogram::binsAround(axis.bins, compile(axis.expression, table->info)->type);
    if (bins && m_running.insert(key).second) {
        const Reply reply = Reply::ofChore(query.watching, [this, key](Answer::Status) { m_running.erase(key); });
        m_shop.scheduler.post(Lane::Background, reply, [=, this] {
            const RowFilter filter = RowPlan(m_shop, table, query.where).filter(Progress(query.watching));
            m_shop.scheduler.scan({table, filter, filler(table->info, std::get<GridRequest>(query.request), *bins, key),
                                   reply, Lane::Background, true});
        });
    }
}

Reducer FineHistograms::filler(const TableInfo& table, const GridRequest& bars, const Bins& bins, const Digest& key) {
    const Expression& x = bars.axes[0].expression;
    GridRequest request{{{x, bins}}};
    if (!bars.statistics[0].isPlainCount()) {
        request.statistics.push_back(bars.statistics[0]);
    }
    const std::size_t workers = m_shop.executor.workers();
    const Reducer counts = Reducer::of(request, table, workers);
    const Reducer sides =
        Reducer::of(GridRequest{{FineHistogram::sidesAxis(x, edgeOf(bins, 0))}, bars.statistics}, table, workers);
    const auto shelve = [=, this](double /*scale*/) {
        constexpr std::size_t mostKept = 4;
        Shelf shelf{std::make_shared<FineHistogram>(
            FineHistogram{std::get<Grid>(counts.result(1)), std::get<Grid>(sides.result(1))})};
        if (const auto earlier = m_shop.cache.find<const Shelf>(key)) {
            std::copy_n(earlier->begin(), std::min(earlier->size(), mostKept - 1), std::back_inserter(shelf));
        }
        std::size_t bytes = 0;
        for (const std::shared_ptr<const FineHistogram>& fine : shelf) {
            bytes += bytesOf(fine->bins);
        }
        m_shop.cache.insert(key, std::make_shared<Shelf>(std::move(shelf)), bytes);
        return Result();
    };
    return {[counts, sides](Frame& frame, std::size_t worker) {
                counts.add(frame, worker);
                sides.add(frame, worker);
            },
            shelve};
}

} // namespace milliard
