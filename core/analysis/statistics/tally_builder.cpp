#include "core/analysis/statistics/tally_builder.h"

#include "core/expr/compile.h"
#include "core/expr/loops.h"

namespace milliard {

TalliesRequest splitBy(TalliesRequest request, const Expression& condition) {
    request.expressions.push_back(condition);
    return request;
}

Tallies talliesOfAll(const Tallies& split) {
    return {split.rows, {split.counts.begin(), split.counts.begin() + std::ssize(split.counts) / 2}};
}

Tallies talliesWhereTrue(const Tallies& split) {
    return {split.counts.back()[0], {split.counts.begin() + std::ssize(split.counts) / 2, split.counts.end() - 1}};
}

bool areSound(const Tallies& tallies, const TalliesRequest& request) {
    const auto isSound = [&](const std::vector<std::int64_t>& counts) {
        return counts.size() == (isSplit(request) && &counts == &tallies.counts.back() ? 1 : TallyBins::count) &&
               std::ranges::all_of(counts, [&](std::int64_t count) { return count >= 0 && count <= tallies.rows; });
    };
    return tallies.rows >= 0 &&
           tallies.counts.size() == (isSplit(request) ? 2 * request.cores.size() + 1 : request.cores.size()) &&
           std::ranges::all_of(tallies.counts, isSound);
}

std::size_t bytesOf(const Tallies& tallies) {
    return tallies.counts.size() * TallyBins::count * sizeof(std::int64_t);
}

TallyBuilder::TallyBuilder(const TalliesRequest& request, const TableInfo& table, std::size_t workers)
    : m_parts(workers) {
    const std::size_t count = request.cores.size();
    if (count > request.expressions.size() || request.expressions.size() > count + 1 ||
        !std::ranges::all_of(request.cores, TallyBins::suits)) {
        fail("each expression that is tallied needs a finite range that is not empty");
    }
    for (std::size_t index = 0; index < count; ++index) {
        m_inputs.push_back(compileNumber(request.expressions[index], table));
        m_bins.emplace_back(request.cores[index]);
    }
    m_condition = isSplit(request) ? compileCondition(request.expressions.back(), table) : nullptr;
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
    Tallies tallies{total([](const Part& part) { return part.rows; })};
    tallies.counts.resize((m_condition ? 2 : 1) * m_inputs.size(), std::vector<std::int64_t>(TallyBins::count));
    for (std::size_t list = 0; list < tallies.counts.size(); ++list) {
        for (std::size_t bin = 0; bin < TallyBins::count; ++bin) {
            tallies.counts[list][bin] = total([&](const Part& part) {
                const TallyCells& cells = part.cells[list % m_inputs.size()];
                return cells.at(true, bin) + (list < m_inputs.size() ? cells.at(false, bin) : 0);
            });
        }
    }
    if (m_condition) {
        tallies.counts.push_back({total([](const Part& part) { return part.rowsWhereTrue; })});
    }
    return tallies;
}

} // namespace milliard
