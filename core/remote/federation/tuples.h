#pragma once

#include "core/scan/progress.h"
#include "core/sky/sphere.h"

#include <cstdint>

namespace milliard::remote {

/// A position in degrees, with its error in arcsec. Rows that share one are one spot until the match is over.
struct Spot {
    double longitude = 0;
    double latitude = 0;
    double error = 0;

    SkyPosition position() const { return {longitude, latitude}; }
    auto operator<=>(const Spot&) const = default;
};

struct Threshold {
    double value = 0;
    bool isInclusive = false;

    /// In degrees: no spot with an error up to `error` can join a tuple whose mean is `mean` from further away.
    double reach(const Spot& mean, double error) const;
};

/// The combinations of spots, one from each table so far, that may still match. Throws Error and Cancelled.
class Tuples {
public:
    /// Tables are known by their places, whatever the order in which they are added.
    Tuples(std::size_t tables, Threshold threshold);

    /// The spots may repeat. Once all tables are there, the tuples are exactly those that match, in an order that does
    /// not depend on the tables'.
    void add(std::size_t table, std::vector<Spot> spots, const Progress& progress);
    /// Drops those that would also match with one of `spots`. All tables must be there.
    void dropThoseWith(std::vector<Spot> spots, const Progress& progress);

    std::size_t size() const { return m_places.size() / m_spots.size(); }
    /// Of each tuple, weighted by inverse variance, and with the error of that mean.
    std::vector<Spot> means() const;

    /// Those that a tuple has.
    const std::vector<Spot>& spotsOf(std::size_t table) const { return m_spots[table]; }
    std::size_t placeOfSpot(std::size_t tuple, std::size_t table) const { return placesOf(tuple)[table]; }
    /// The root of Σ(d/σ)².
    double misfit(std::size_t tuple) const;

private:
    using Places = std::span<const std::uint32_t>;

    Places placesOf(std::size_t tuple) const {
        return std::span(m_places).subspan(tuple * m_spots.size(), m_spots.size());
    }
    std::vector<Spot> spotsAt(Places places) const;
    bool matches(std::span<const Spot> spots) const;
    void keepOnly(std::span<const std::size_t> tuples);

    Threshold m_threshold;
    std::vector<std::vector<Spot>> m_spots;
    std::size_t m_tablesAdded = 0;
    /// For each tuple, its place among each table's spots.
    std::vector<std::uint32_t> m_places;
};

/// Throws Error past the limit.
void checkTupleCount(std::size_t count);

} // namespace milliard::remote
