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

/// Each place costs a read from the disk in each column, unless the table is small enough to stay in memory.
std::size_t affordablePlaces(const TableInfo& table) {
    constexpr double bytesInMemory = 16e9;
    constexpr std::size_t mostReads = std::size_t{1} << 17;
    constexpr std::size_t leastPlaces = 256;
    double rowBytes = 0;
    for (const ColumnInfo& column : table.columns) {
        rowBytes += static_cast<double>(byteSize(column.type) * column.valuesPerRow());
    }
    return rowBytes * static_cast<double>(table.rows) <= bytesInMemory
               ? SIZE_MAX
               : std::max(mostReads / table.columns.size(), leastPlaces);
}

/// A run of rows from each of at most `places` even stretches.
std::vector<std::uint64_t> spreadOver(std::uint64_t total, std::uint64_t count, std::uint64_t places) {
    count = std::min(count, total);
    places = std::min(places, count);
    const auto partOf = [places](std::uint64_t whole, std::uint64_t place) {
        return place * (whole / places) + place * (whole % places) / places;
    };
    std::vector<std::uint64_t> rows;
    rows.reserve(count);
    for (std::uint64_t place = 0; place < places; ++place) {
        // A stretch is its run and its share of the rows that are left out.
        const std::uint64_t before = partOf(total - count, place);
        const std::uint64_t skipped = before + lotOf(place) % (partOf(total - count, place + 1) - before + 1);
        while (rows.size() < partOf(count, place + 1)) {
            rows.push_back(rows.size() + skipped);
        }
    }
    return rows;
}

} // namespace

RowSample sampleRows(const ChosenRows& rows, std::size_t count, const Resources& resources, const Progress& progress) {
    if (!rows.filter.condition) {
        return {spreadOver(rows.info().rows, count, affordablePlaces(rows.info())), rows.info().rows};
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
