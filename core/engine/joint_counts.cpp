#include "core/engine/joint_counts.h"

#include "core/expr/compile.h"

#include <cmath>
#include <numeric>

namespace milliard {
namespace {

/// Whole numbers below 2^53, so that sums and differences are exact.
std::vector<double> summedAlongBars(Grid grid) {
    std::vector<double> counts = std::move(grid.layers[0].values);
    const std::size_t slab = counts.size() / static_cast<std::size_t>(binCount(grid.axes[0]));
    for (std::size_t cell = slab; cell < counts.size(); ++cell) {
        counts[cell] += counts[cell - slab];
    }
    return counts;
}

std::vector<double> countsIn(std::span<const BarRun> runs, const std::vector<double>& sums, const Bins& bars) {
    std::vector<double> counts(sums.size() / static_cast<std::size_t>(binCount(bars)));
    const auto applyBefore = [&](std::int64_t edge, const auto& operation) {
        if (edge > 0) {
            std::transform(counts.begin(), counts.end(), sums.begin() + (edge - 1) * std::ssize(counts), counts.begin(),
                           operation);
        }
    };
    for (const BarRun& run : runs) {
        applyBefore(run.end, std::plus());
        applyBefore(run.first, std::minus());
    }
    return counts;
}

} // namespace

std::int64_t JointCounts::rowsIn(std::span<const BarRun> runs) const {
    return std::llround(countsIn(runs, m_rows, m_bars)[0]);
}

Grid JointCounts::gridOf(std::span<const BarRun> runs) const {
    Grid grid{m_linked, {GridLayer()}};
    grid.layers[0].values = countsIn(runs, m_cells, m_bars);
    grid.inside = std::llround(std::reduce(grid.layers[0].values.begin(), grid.layers[0].values.end()));
    grid.null = std::llround(countsIn(runs, m_nulls, m_bars)[0]);
    grid.outside = rowsIn(runs) - grid.inside - grid.null;
    return grid;
}

std::size_t JointCounts::bytes() const {
    return sizeof(double) * (m_rows.size() + m_nulls.size() + m_cells.size());
}

JointCounts::Builder::Builder(const Axis& bars, const std::vector<Axis>& linked, const TableInfo& table,
                              std::size_t workers)
    : m_rows({{bars}}, table, workers), m_nulls({{bars}}, table, workers) {
    GridRequest joint{{bars}};
    std::optional<Expression> isNull;
    for (const Axis& axis : linked) {
        joint.axes.push_back(axis);
        const Expression lacksThis = Expression::call("is null", {axis.expression});
        isNull = isNull ? Expression::call("or", {*isNull, lacksThis}) : lacksThis;
    }
    if (isNull) {
        m_cells.emplace(joint, table, workers);
        m_isNull.condition = compileCondition(*isNull, table);
    }
}

void JointCounts::Builder::add(Frame& frame, std::size_t worker) {
    m_rows.add(frame, worker);
    if (!m_cells) {
        return;
    }
    m_cells->add(frame, worker);
    if (Frame& nulls = m_isNull.apply(frame); nulls.size() > 0) {
        m_nulls.add(nulls, worker);
    }
}

JointCounts JointCounts::Builder::result() const {
    JointCounts counts;
    Grid rows = m_rows.result(1);
    counts.m_bars = rows.axes[0];
    counts.m_rows = summedAlongBars(std::move(rows));
    counts.m_nulls = summedAlongBars(m_nulls.result(1));
    if (m_cells) {
        Grid cells = m_cells->result(1);
        counts.m_linked.assign(cells.axes.begin() + 1, cells.axes.end());
        counts.m_cells = summedAlongBars(std::move(cells));
    }
    return counts;
}

} // namespace milliard
