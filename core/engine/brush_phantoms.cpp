#include "core/engine/brush_phantoms.h"

#include "core/base/limits.h"
#include "core/base/overloaded.h"
#include "core/engine/joint_counts.h"
#include "core/engine/local_snapshot.h"
#include "core/engine/row_plan.h"
#include "core/engine/workshop.h"
#include "core/select/region.h"

namespace milliard {
namespace {

/// The bins of the histograms of one expression, the latest first.
using ShownBars = std::vector<Bins>;

/// What the moves of a brush have cost a view that has no phantom.
struct BrushAccount {
    Expression latest;
    int moves = 0;
    double rowsRead = 0;
};

/// The axes that a query counts rows on; nothing if it does anything else.
std::optional<std::vector<Axis>> countedAxes(const Request& request) {
    if (const auto* summary = std::get_if<SummaryRequest>(&request);
        summary != nullptr && summary->expressions.empty()) {
        return std::vector<Axis>();
    }
    const auto* grid = std::get_if<GridRequest>(&request);
    const bool counts = grid != nullptr && !grid->axes.empty() && grid->axes.size() < limits::gridAxes &&
                        grid->statistics.size() == 1 && grid->statistics[0].isPlainCount();
    return counts ? std::optional(grid->axes) : std::nullopt;
}

std::vector<Brush> brushesOf(const Query& query) {
    return query.where && countedAxes(query.request) ? Brush::allIn(*query.where) : std::vector<Brush>();
}

Digest barsKey(const Query& query, const Expression& subject) {
    return Query{query.table, std::nullopt, GridRequest{{{subject, {}}}}}.key().with("bars");
}

Digest phantomKey(const Query& query, const Brush& brush) {
    return Query{query.table, brush.rest, query.request}.key().with(barsKey(query, brush.subject));
}

/// A brush can be dragged a little out of view.
Bins withMargins(const Bins& bars) {
    const std::int64_t margin = binCount(bars) / 8 + 1;
    return std::visit(Overloaded{[&](const RoundBins& b) -> Bins {
                                     return RoundBins{b.digit, b.exponent, b.first - margin, b.count + 2 * margin};
                                 },
                                 [&](const IntegerBins& b) -> Bins {
                                     return IntegerBins{b.first - margin * b.width, b.width, b.count + 2 * margin};
                                 },
                                 [](const auto& others) -> Bins { return others; }},
                      bars);
}

/// In rows of a plain scan. Counting costs more once the cells outgrow the cache, and each cell must be summed up.
double costOfPhantom(double rows, double cells) {
    constexpr double cachedCells = 1 << 21;
    constexpr double rowsPerCell = 10;
    return rows * (cells <= cachedCells ? 1.5 : 6) + rowsPerCell * cells;
}

} // namespace

void BrushPhantoms::noteBars(const Query& query) {
    constexpr std::size_t mostKept = 4;
    const auto* grid = std::get_if<GridRequest>(&query.request);
    if (grid == nullptr || grid->axes.size() != 1 || !query.watching.stop_possible()) {
        return;
    }
    const auto& [subject, bins] = grid->axes[0];
    const auto areAlike = [&bins = bins](const Bins& other) {
        return binCount(other) == binCount(bins) && edgeOf(other, 0) == edgeOf(bins, 0) &&
               edgeOf(other, 1) == edgeOf(bins, 1);
    };
    const Digest key = barsKey(query, subject);
    ShownBars shown{bins};
    if (const auto earlier = m_shop.cache.find<const ShownBars>(key)) {
        std::ranges::remove_copy_if(*earlier, std::back_inserter(shown), areAlike);
    }
    shown.resize(std::min(shown.size(), mostKept));
    m_shop.cache.insert(key, std::make_shared<ShownBars>(std::move(shown)), 1024);
}

std::optional<Bins> BrushPhantoms::barsFor(const Query& query, const Brush& brush) const {
    // A log axis bins one expression and selects by another, which differ only for rows that are in no bar.
    const bool isLog = brush.subject.isCallOf("log10", 1);
    for (const Expression& binned : {isLog ? clampedLog(brush.subject.arguments()[0]) : brush.subject, brush.subject}) {
        const auto shown = m_shop.cache.find<const ShownBars>(barsKey(query, binned));
        for (const Bins& bars : shown ? std::span(*shown) : std::span<const Bins>()) {
            constexpr double largestEdge = 0x1p50;
            const bool mayOverflow = std::holds_alternative<IntegerBins>(bars) &&
                                     std::max(-edgeOf(bars, 0), edgeOf(bars, binCount(bars))) > largestEdge;
            if (!mayOverflow && brush.barsAmong(withMargins(bars))) {
                return withMargins(bars);
            }
        }
    }
    return std::nullopt;
}

std::optional<Result> BrushPhantoms::answer(const Query& query) {
    if (!m_shop.isLarge(*tableOf(query.table))) {
        return std::nullopt;
    }
    noteBars(query);
    for (const Brush& brush : brushesOf(query)) {
        const auto phantom = m_shop.cache.find<const JointCounts>(phantomKey(query, brush));
        if (const auto runs = phantom ? brush.barsAmong(phantom->bars()) : std::nullopt) {
            return std::holds_alternative<SummaryRequest>(query.request) ? Result(Summary{phantom->rowsIn(*runs)})
                                                                         : Result(phantom->gridOf(*runs));
        }
    }
    return std::nullopt;
}

void BrushPhantoms::noteMiss(const Query& query, std::int64_t rowsToRead) {
    const Table& table = *tableOf(query.table);
    if (!m_shop.isLarge(table) || m_shop.tuning.preparation == Tuning::Preparation::None) {
        return;
    }
    for (const Brush& brush : brushesOf(query)) {
        const Digest key = phantomKey(query, brush);
        const auto known = m_shop.cache.find<BrushAccount>(key.with("account"));
        const auto account = known ? known : std::make_shared<BrushAccount>();
        if (account->latest == brush.condition || m_running.contains(key)) {
            continue;
        }
        *account = {brush.condition, account->moves + 1, account->rowsRead + static_cast<double>(rowsToRead)};
        m_shop.cache.insert(key.with("account"), account, 256);

        const std::optional<Bins> bars = account->moves > 1 ? barsFor(query, brush) : std::nullopt;
        if (!bars) {
            continue;
        }
        auto cells = static_cast<double>(binCount(*bars));
        const std::optional<std::vector<Axis>> linked = countedAxes(query.request);
        for (const Axis& axis : *linked) {
            cells *= static_cast<double>(binCount(axis.bins));
        }
        // Nobody knows how long a brush will go on moving. Building once the moves have cost as much is never worse
        // than twice the best choice.
        const bool fits =
            cells <= limits::gridCells && cells * sizeof(double) <= static_cast<double>(m_shop.workBytes) / 6;
        if (fits && account->rowsRead >= costOfPhantom(static_cast<double>(table.info.rows), cells)) {
            *account = {};
            build(query, brush, *bars, key);
        }
    }
}

void BrushPhantoms::build(const Query& query, const Brush& brush, const Bins& bars, const Digest& key) {
    // A view's token stops at the brush's next move, so this chore has none.
    m_running.insert(key);
    const Reply reply = Reply::ofChore({}, [this, key](Answer::Status) { m_running.erase(key); });
    m_shop.scheduler.post(Lane::Search, reply, [=, this] {
        const std::shared_ptr<const Table>& table = tableOf(query.table);
        const auto builder = std::make_shared<JointCounts::Builder>(
            Axis{brush.subject, bars}, *countedAxes(query.request), table->info, m_shop.executor.workers());
        const auto keep = [=, this](double /*scale*/) {
            const auto phantom = std::make_shared<JointCounts>(builder->result());
            m_shop.cache.insert(key, phantom, phantom->bytes());
            return Result();
        };
        const RowFilter filter = RowPlan(m_shop, query.table, brush.rest).filter({});
        m_shop.scheduler.scan({table,
                               filter,
                               {std::bind_front(&JointCounts::Builder::add, builder), keep},
                               RowPlan::reweighing(m_shop, *table, filter, reply),
                               Lane::Background,
                               true});
    });
}

} // namespace milliard
