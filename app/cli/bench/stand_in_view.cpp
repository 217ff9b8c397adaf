#include "app/cli/bench/stand_in_view.h"

#include "app/cli/bench/timing.h"
#include "core/binning/histogram_bins.h"
#include "core/document/typed.h"

#include <numeric>

namespace milliard::cli {

StandInView::StandInView(Context& context, Engine& engine, std::vector<Expression> axes)
    : m_table(context.table()), m_where(context.where()), m_axes(std::move(axes)),
      m_isInteger(!isFloat(context.scope().describe(m_axes[0]).type)) {
    std::vector<Query> queries(m_axes.size());
    std::ranges::transform(m_axes, queries.begin(),
                           [this](const Expression& axis) { return Query{m_table, m_where, ProfileRequest{axis}}; });
    for (const Answer& answer : askTogether(engine, queries, Until::Exact, context.progress("sampling"))) {
        if (m_profiles.emplace_back(*answer.as<Profile>()).values == 0) {
            fail("{} has no values to bin", m_axes[m_profiles.size() - 1].text());
        }
    }
    m_home = {m_profiles.front().firstRange(), m_profiles.back().firstRange()};
}

Query StandInView::query(const Box& viewport) const {
    GridRequest request;
    if (m_axes.size() == 1) {
        request.axes = {{m_axes[0], histogramBins({.range = viewport.x,
                                                   .bars = benchSide / 4.0,
                                                   .quantum = m_profiles[0].quantum,
                                                   .isInteger = m_isInteger})}};
    } else {
        request.axes = {{m_axes[0], LatticeBins::forView(viewport.x, benchSide, m_profiles[0].quantum)},
                        {m_axes[1], LatticeBins::forView(viewport.y, benchSide, m_profiles[1].quantum)}};
    }
    return {.table = m_table,
            .where = m_where,
            .request = request,
            .wantsEstimates = true,
            .watching = m_watch.get_token()};
}

Query StandInView::query(const Expression& selection) const {
    Query layer = query(m_home);
    layer.where = m_where ? Expression::call("and", {*m_where, selection}) : selection;
    return layer;
}

std::vector<Expression> axesIn(Context& context, const std::string& text) {
    const std::string call = "view(" + text + ")";
    const Expression list = within(call, [&] { return Expression::parse(call); });
    std::vector<Expression> axes;
    for (const Expression& axis : list.arguments()) {
        axes.push_back(context.read(axis.text()));
    }
    if (axes.empty() || axes.size() > 2) {
        fail("--linked takes one expression or two, not {}", text);
    }
    return axes;
}

Point findExtreme(const Grid& grid, std::int64_t side, Extreme extreme) {
    const std::int64_t columns = binCount(grid.axes[0]);
    const std::int64_t rows = binCount(grid.axes[1]);
    side = std::min({side, columns, rows});
    const auto middleOf = [&](const Bins& bins, std::int64_t first) {
        return Interval{edgeOf(bins, first), edgeOf(bins, first + side)}.centre();
    };
    Point best{middleOf(grid.axes[0], columns / 2), middleOf(grid.axes[1], rows / 2)};
    double bestScore = -HUGE_VAL;
    for (std::int64_t left = 0; left + side <= columns; left += side) {
        for (std::int64_t bottom = 0; bottom + side <= rows; bottom += side) {
            double count = 0;
            bool hasEmptyColumn = false;
            for (std::int64_t column = left; column < left + side; ++column) {
                const auto counts = grid.layers[0].values.begin() + column * rows + bottom;
                const double sum = std::reduce(counts, counts + side);
                count += sum;
                hasEmptyColumn |= sum == 0;
            }
            // The middle of a square at the data's edge might hold nothing at all.
            const double score = extreme == Extreme::Densest ? count : hasEmptyColumn ? -1e300 : -count;
            if (count > 0 && score > bestScore) {
                bestScore = score;
                best = {middleOf(grid.axes[0], left), middleOf(grid.axes[1], bottom)};
            }
        }
    }
    return best;
}

} // namespace milliard::cli
