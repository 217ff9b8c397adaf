#include "core/analysis/statistics/tally_builder.h"

#include "core/expr/compile.h"
#include "core/expr/loops.h"

namespace milliard {

bool areSound(const Tallies& tallies, const TalliesRequest& request) {
    const auto fit = [](const std::vector<std::vector<std::int64_t>>& lists, std::size_t wanted, std::int64_t rows) {
        return rows >= 0 && lists.size() == wanted && std::ranges::all_of(lists, [rows](const auto& counts) {
                   return counts.size() == TallyBins::count && std::ranges::min(counts) >= 0 &&
                          std::ranges::max(counts) <= rows;
               });
    };
    return fit(tallies.counts, request.cores.size(), tallies.rows) && tallies.rowsWhereTrue <= tallies.rows &&
           fit(tallies.countsWhereTrue, request.condition ? request.cores.size() : 0, tallies.rowsWhereTrue);
}

std::size_t bytesOf(const Tallies& tallies) {
    return (tallies.counts.size() + tallies.countsWhereTrue.size()) * TallyBins::count * sizeof(std::int64_t);
}

TallyBuilder::TallyBuilder(const TalliesRequest& request, const TableInfo& table, std::size_t workers)
    : m_parts(workers) {
    const std::size_t count = request.cores.size();
    if (count != request.expressions.size() || !std::ranges::all_of(request.cores, TallyBins::suits)) {
        fail("each expression that is tallied needs a finite range that is not empty");
    }
    for (std::size_t index = 0; index < count; ++index) {
        m_inputs.push_back(compileNumber(request.expressions[index], table));
        m_bins.emplace_back(request.cores[index]);
    }
    m_condition = request.condition ? compileCondition(*request.condition, table) : nullptr;
}

void TallyBuilder::add(Frame& frame, std::size_t worker) {
    Part& part = m_parts[worker];
    part.cells.resize(m_inputs.size());
    part.rows += static_cast<std::int64_t>(frame.size());
    part.rowsWhereTrue += part.tallier.startRows(frame.size(), m_condition ? frame.evaluate(*m_condition) : Chunk());
    Chunk next = m_inputs.empty() ? Chunk() : frame.evaluate(*m_inputs[0]);
    for (std::size_t index = 0; index < m_inputs.size(); ++index) {
        const bool isLast = index + 1 == m_inputs.size();
        const Chunk values = std::exchange(next, frame.evaluate(*m_inputs[isLast ? 0 : index + 1]));
        part.tallier.add(m_bins[index], isFloat(values.type) ? values : loops::toFloat64(values, part.converted),
                         isLast ? next.part(next.size, 0) : next, part.cells[index]);
    }
}

Tallies TallyBuilder::result(double scale) const {
    const auto total = [&](const auto& countIn) {
        std::int64_t sum = 0;
        for (const Part& part : m_parts) {
            sum += part.rows > 0 ? countIn(part) : 0;
        }
        return scale == 1 ? sum : static_cast<std::int64_t>(static_cast<double>(sum) * scale);
    };
    const auto countsOf = [&](bool isAll) {
        std::vector counts(m_inputs.size(), std::vector<std::int64_t>(TallyBins::count));
        for (std::size_t input = 0; input < counts.size(); ++input) {
            for (std::size_t bin = 0; bin < TallyBins::count; ++bin) {
                counts[input][bin] = total([&](const Part& part) {
                    return part.cells[input].at(true, bin) + (isAll ? part.cells[input].at(false, bin) : 0);
                });
            }
        }
        return counts;
    };
    Tallies tallies{total([](const Part& part) { return part.rows; }), countsOf(true)};
    if (m_condition) {
        tallies.rowsWhereTrue = total([](const Part& part) { return part.rowsWhereTrue; });
        tallies.countsWhereTrue = countsOf(false);
    }
    return tallies;
}

} // namespace milliard
