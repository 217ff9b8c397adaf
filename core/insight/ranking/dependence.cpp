#include "core/insight/ranking/dependence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace milliard::ranking {
namespace {

constexpr std::size_t mostLevels = 64;

const std::vector<double>& countsTimesLogs() {
    static const std::vector<double> table = [] {
        std::vector<double> products(std::size_t{1} << 16);
        for (std::size_t count = 1; count < products.size(); ++count) {
            products[count] = static_cast<double>(count) * std::log(static_cast<double>(count));
        }
        return products;
    }();
    return table;
}

/// Of the first `levels` lines and columns of a table whose lines are `stride` long. Without a dependence, 2 n times
/// the information in nats follows a chi-squared distribution, which gives the bias and the noise.
Dependence dependenceIn(std::span<const std::uint16_t> cells, std::size_t levels, std::size_t stride) {
    const std::span<const double> timesLog = countsTimesLogs();
    std::array<std::int64_t, mostLevels> ofX{};
    std::array<std::int64_t, mostLevels> ofY{};
    double nats = 0;
    std::int64_t products = 0;
    for (std::size_t x = 0; x < levels; ++x) {
        for (std::size_t y = 0; y < levels; ++y) {
            const std::uint16_t count = cells[x * stride + y];
            nats += timesLog[count];
            ofX[x] += count;
            ofY[y] += count;
            products += static_cast<std::int64_t>(x * y * count);
        }
    }
    const std::int64_t rows = std::accumulate(ofX.begin(), ofX.end(), std::int64_t{0});
    struct Margin {
        double freedom = -1;
        std::int64_t sum = 0;
        std::int64_t squares = 0;
    };
    const auto marginOf = [&](const std::array<std::int64_t, mostLevels>& counts) {
        Margin margin;
        for (std::int64_t level = 0; const std::int64_t count : std::span(counts).first(levels)) {
            nats -= timesLog[count];
            margin.freedom += count > 0 ? 1 : 0;
            margin.sum += level * count;
            margin.squares += level * level * count;
            ++level;
        }
        return margin;
    };
    const Margin x = marginOf(ofX);
    const Margin y = marginOf(ofY);
    if (x.freedom < 1 || y.freedom < 1) {
        return {rows};
    }
    const double freedom = x.freedom * y.freedom;
    const double toBits = 1 / (static_cast<double>(rows) * std::numbers::ln2);
    const auto scatterOf = [rows](Margin m) { return static_cast<double>(rows * m.squares - m.sum * m.sum); };
    return {rows, (nats + timesLog[rows] - freedom / 2) * toBits, std::sqrt(freedom / 2) * toBits,
            static_cast<double>(rows * products - x.sum * y.sum) / std::sqrt(scatterOf(x) * scatterOf(y))};
}

/// Turns the number of rows that have each value into twice the middle of their places, which is whole.
void toDoubledPlaces(std::vector<std::uint32_t>& counts) {
    for (std::uint32_t before = 0; std::uint32_t& count : counts) {
        const std::uint32_t after = before + count;
        count = before + after;
        before = after;
    }
}

} // namespace

Order::Order(std::span<const double> sample) : ranks(sample.size(), null) {
    std::vector<std::pair<double, std::uint16_t>> sorted;
    sorted.reserve(sample.size());
    for (std::size_t row = 0; row < sample.size(); ++row) {
        if (!std::isnan(sample[row])) {
            sorted.emplace_back(sample[row], row);
        }
    }
    std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.first; });
    for (std::size_t place = 0; place < sorted.size(); ++place) {
        different += place == 0 || sorted[place].first != sorted[place - 1].first ? 1 : 0;
        ranks[sorted[place].second] = static_cast<std::uint16_t>(different - 1);
    }
    values = std::ssize(sorted);
}

Dependence dependenceOf(const Order& x, const Order& y) {
    const auto forEachRow = [&](const auto& take) {
        for (std::size_t row = 0; row < x.ranks.size(); ++row) {
            if (x.ranks[row] != Order::null && y.ranks[row] != Order::null) {
                take(x.ranks[row], y.ranks[row]);
            }
        }
    };
    std::vector<std::uint32_t> placesOfX(x.different);
    std::vector<std::uint32_t> placesOfY(y.different);
    std::uint32_t rows = 0;
    forEachRow([&](std::uint16_t xRank, std::uint16_t yRank) {
        ++placesOfX[xRank];
        ++placesOfY[yRank];
        ++rows;
    });
    toDoubledPlaces(placesOfX);
    toDoubledPlaces(placesOfY);

    const auto levels = std::clamp<std::uint32_t>(static_cast<std::uint32_t>(std::sqrt(rows / 8.0)), 2, mostLevels);
    std::vector<std::uint16_t> cells(std::size_t{levels} * levels);
    std::int64_t xx = 0;
    std::int64_t xy = 0;
    std::int64_t yy = 0;
    forEachRow([&](std::uint16_t xRank, std::uint16_t yRank) {
        ++cells[placesOfX[xRank] * levels / (2 * rows) * levels + placesOfY[yRank] * levels / (2 * rows)];
        const std::int64_t dx = std::int64_t{placesOfX[xRank]} - rows;
        const std::int64_t dy = std::int64_t{placesOfY[yRank]} - rows;
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
    });
    Dependence dependence = dependenceIn(cells, levels, levels);
    dependence.correlation =
        xy == 0 ? 0 : static_cast<double>(xy) / std::sqrt(static_cast<double>(xx) * static_cast<double>(yy));
    return dependence;
}

Screen::Screen(std::span<const Order> columns, std::size_t rows) : m_rows(rows), m_levels(rows < 2048 ? 8 : 15) {
    m_bins.reserve(columns.size() * rows);
    for (const Order& column : columns) {
        std::vector<std::uint32_t> places(column.different);
        for (const std::uint16_t rank : column.ranks) {
            if (rank != Order::null) {
                ++places[rank];
            }
        }
        toDoubledPlaces(places);
        for (std::size_t row = 0; row < rows; ++row) {
            const std::uint16_t rank = column.ranks[row * column.ranks.size() / rows];
            m_bins.push_back(static_cast<std::uint8_t>(
                rank == Order::null ? m_levels : places[rank] * m_levels / (2 * column.values)));
        }
    }
}

Dependence Screen::dependenceOf(std::size_t x, std::size_t y) const {
    constexpr std::size_t stride = 16;
    constexpr std::size_t stripe = 64;
    const std::uint8_t* xBins = &m_bins[x * m_rows];
    const std::uint8_t* yBins = &m_bins[y * m_rows];
    std::array<std::uint16_t, stride * stride> cells{};
    std::size_t row = 0;
    for (; row + stripe <= m_rows; row += stripe) {
        // A loop of its own, which the compiler turns into a few vector operations.
        std::array<std::uint8_t, stripe> places{};
        for (std::size_t lane = 0; lane < stripe; ++lane) {
            places[lane] = static_cast<std::uint8_t>(xBins[row + lane] * stride + yBins[row + lane]);
        }
#pragma GCC unroll 16
        for (const std::uint8_t place : places) {
            ++cells[place];
        }
    }
    for (; row < m_rows; ++row) {
        ++cells[xBins[row] * stride + yBins[row]];
    }
    return dependenceIn(cells, m_levels, stride);
}

} // namespace milliard::ranking
