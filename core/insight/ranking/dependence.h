#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace milliard::ranking {

/// The order of the values in a sample of at most 65,535 rows.
struct Order {
    static constexpr std::uint16_t null = UINT16_MAX;

    Order() = default;
    explicit Order(std::span<const double> sample);

    /// For each row, how many different values are lower than its own.
    std::vector<std::uint16_t> ranks;
    std::size_t different = 0;
    /// The rows that are not null.
    std::int64_t values = 0;
};

/// Of two columns, in the rows that have both.
struct Dependence {
    std::int64_t rows = 0;
    /// Mutual information, less the bias that it has without any dependence.
    double bits = 0;
    /// The standard deviation that it then has.
    double noise = 0;
    /// Of the ranks.
    double correlation = 0;
};

/// Ranks those rows among themselves, and bins them so that a cell has about eight, in at most 64 bins a side.
Dependence dependenceOf(const Order& x, const Order& y);

/// A quick and rough dependenceOf(), for very many pairs: on only some of the rows, in few bins.
class Screen {
public:
    Screen(std::span<const Order> columns, std::size_t rows);

    Dependence dependenceOf(std::size_t x, std::size_t y) const;

private:
    std::size_t m_rows;
    /// A null has this level.
    std::size_t m_levels;
    /// Of each row of each column.
    std::vector<std::uint8_t> m_bins;
};

} // namespace milliard::ranking
