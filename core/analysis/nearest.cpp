#include "core/analysis/nearest.h"

#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/vector_maths.h"

#include <array>

namespace milliard {

NearestBuilder::NearestBuilder(const NearestRequest& request, const TableInfo& table, std::size_t workers)
    : m_x(toFloat64(compileNumber(request.x, table))), m_y(toFloat64(compileNumber(request.y, table))),
      m_place(request.place), m_reach(request.reach), m_best(workers, none) {}

void NearestBuilder::add(Frame& frame, std::size_t worker) {
    const double* x = frame.evaluate(*m_x).values<double>().data();
    const double* y = frame.evaluate(*m_y).values<double>().data();
    const Box around{{m_place.x - m_reach.x, m_place.x + m_reach.x}, {m_place.y - m_reach.y, m_place.y + m_reach.y}};
    std::array<std::uint64_t, maxChunkRows> nearby;
    const std::size_t count = maths::findInBox(x, y, frame.size(), around, nearby.data());
    for (const std::uint64_t index : std::span(nearby).first(count)) {
        const double dx = (x[index] - m_place.x) / m_reach.x;
        const double dy = (y[index] - m_place.y) / m_reach.y;
        if (const Candidate candidate{dx * dx + dy * dy, frame.rowAt(index)}; candidate < m_best[worker]) {
            m_best[worker] = candidate;
        }
    }
}

Nearest NearestBuilder::result(double /*scale*/) const {
    const Candidate best = std::ranges::min(m_best);
    return {best == none ? std::nullopt : std::optional(best.second)};
}

} // namespace milliard
