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
    const Digest key = shelfKey(query, edge ? axis.expression.arguments()[0] : axis.expression);
    const auto shelf = m_shop.cache.find<const Shelf>(key);
    const auto known = m_shop.cache.find<const FineHistogram::Sides>(key.with("sides"));
    if (!shelf) {
        return std::nullopt;
    }
    for (const std::shared_ptr<const FineHistogram>& fine : *shelf) {
        if (std::optional<Grid> grid = edge ? fine->sidesOf(*edge, known.get()) : fine->summedInto(axis.bins)) {
            return grid;
        }
    }
    return std::nullopt;
}

void FineHistograms::learnFrom(const Query& query, const Grid& exact) {
    const auto& request = std::get<GridRequest>(query.request);
    if (const std::optional<double> edge = isHistogram(request) ? partingEdge(request.axes[0]) : std::nullopt) {
        m_shop.cache.insert(shelfKey(query, request.axes[0].expression.arguments()[0]).with("sides"),
                            std::make_shared<FineHistogram::Sides>(FineHistogram::Sides{*edge, exact}), 512);
    }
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
            const RowFilter filter = RowPlan(m_shop, query.table, query.where).filter(Progress(query.watching));
            m_shop.scheduler.scan({table, filter, filler(table->info, std::get<GridRequest>(query.request), *bins, key),
                                   RowPlan::reweighing(m_shop, *table, filter, reply), Lane::Background, true});
        });
    }
}

Reducer FineHistograms::filler(const TableInfo& table, const GridRequest& bars, const Bins& bins, const Digest& key) {
    GridRequest request{{{bars.axes[0].expression, bins}}};
    if (!bars.statistics[0].isPlainCount()) {
        request.statistics.push_back(bars.statistics[0]);
    }
    const Reducer counts = Reducer::of(request, table, m_shop.executor.workers());
    const auto shelve = [=, this](double /*scale*/) {
        constexpr std::size_t mostKept = 4;
        Shelf shelf{std::make_shared<FineHistogram>(FineHistogram{std::get<Grid>(counts.result(1))})};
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
    return {counts.add, shelve};
}

} // namespace milliard
