#include "core/analysis/order/row_sample.h"

#include <algorithm>

namespace milliard {
namespace {

/// Keeps the rows with the lowest lots.
class LowestLots {
public:
    void offer(std::uint64_t row, std::size_t count) {
        if (const std::uint64_t lot = lotOf(row); lot <= m_bar) {
            rows.emplace_back(lot, row);
            if (rows.size() > 2 * count) {
                trim(count);
            }
        }
    }

    void trim(std::size_t count) {
        if (rows.size() > count) {
            std::ranges::nth_element(rows, rows.begin() + static_cast<std::ptrdiff_t>(count));
            m_bar = rows[count].first;
            rows.resize(count);
        }
    }

    std::vector<std::pair<std::uint64_t, std::uint64_t>> rows;
    std::int64_t offered = 0;

private:
    std::uint64_t m_bar = UINT64_MAX;
};

/// One row from each of `count` even stretches.
std::vector<std::uint64_t> spreadOver(std::uint64_t total, std::size_t count) {
    std::vector<std::uint64_t> rows(std::min<std::uint64_t>(count, total));
    const auto startOf = [&](std::uint64_t stretch) {
        return stretch * (total / rows.size()) + stretch * (total % rows.size()) / rows.size();
    };
    for (std::size_t stretch = 0; stretch < rows.size(); ++stretch) {
        rows[stretch] = startOf(stretch) + lotOf(stretch) % (startOf(stretch + 1) - startOf(stretch));
    }
    return rows;
}

} // namespace

RowSample sampleRows(const ChosenRows& rows, std::size_t count, const Resources& resources, const Progress& progress) {
    if (!rows.filter.condition) {
        return {spreadOver(rows.info().rows, count), rows.info().rows};
    }
    PerWorker<LowestLots> parts(resources);
    rows.scan(resources, progress, [&](const Frame& frame, std::size_t worker) {
        parts[worker].offered += static_cast<std::int64_t>(frame.size());
        for (std::size_t index = 0; index < frame.size(); ++index) {
            parts[worker].offer(frame.rowAt(index), count);
        }
    });
    LowestLots all;
    parts.forEach([&](const LowestLots& part) {
        all.rows.insert(all.rows.end(), part.rows.begin(), part.rows.end());
        all.offered += part.offered;
    });
    all.trim(count);
    RowSample sample{std::vector<std::uint64_t>(all.rows.size()), all.offered};
    std::ranges::transform(all.rows, sample.rows.begin(), [](const auto& drawn) { return drawn.second; });
    std::ranges::sort(sample.rows);
    return sample;
}

} // namespace milliard
