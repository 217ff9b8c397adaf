#include "core/remote/federation/tuples.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/sky/healpix.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace milliard::remote {
namespace {

constexpr double arcsec = degree / 3600;
constexpr std::uint32_t noSpot = UINT32_MAX;
/// Pruning leaves this much room for rounding.
constexpr double leeway = 1.001;

double weightOf(const Spot& spot) {
    return 1 / (spot.error * arcsec * spot.error * arcsec);
}

/// The least Σ w·|x − c|² over all points c of space. Chords are shorter than arcs, and the mean on the sphere is one
/// such point, so it never exceeds Σ(d/σ)². A further spot x adds |x − c|² / (1/W + 1/w), which bounds how far it can
/// be.
struct Scatter {
    explicit Scatter(std::span<const Spot> spots) {
        for (const Spot& spot : spots) {
            const Vector3 direction = unitVector(spot.position());
            sum += weight > 0 ? growth(direction, weightOf(spot)) : 0;
            weight += weightOf(spot);
            centre = centre + weightOf(spot) / weight * (direction - centre);
        }
    }

    double growth(const Vector3& direction, double addedWeight) const {
        return dot(direction - centre, direction - centre) / (1 / weight + 1 / addedWeight);
    }

    Spot mean() const {
        const SkyPosition position = skyPosition(centre);
        return {position.longitude, position.latitude, 1 / std::sqrt(weight) / arcsec};
    }

    Vector3 centre;
    double weight = 0;
    double sum = 0;
};

double chiSquareOf(std::span<const Spot> spots) {
    const Vector3 mean = Scatter(spots).centre;
    double sum = 0;
    for (const Spot& spot : spots) {
        const double angle = angleBetween(unitVector(spot.position()), mean);
        sum += weightOf(spot) * angle * angle;
    }
    return sum;
}

void sortWithoutRepeats(std::vector<Spot>& spots) {
    std::ranges::sort(spots);
    spots.erase(std::unique(spots.begin(), spots.end()), spots.end());
}

/// Spots by their cells, in classes of like errors so that a few vague ones do not widen every search.
class SpotFinder {
public:
    SpotFinder(std::span<const Spot> spots, Threshold threshold) : m_spots(spots), m_threshold(threshold) {
        for (std::uint32_t place = 0; place < spots.size(); ++place) {
            Class& alike = m_classes[std::ilogb(std::max(spots[place].error, 1.0)) / 2];
            alike.largestError = std::max(alike.largestError, spots[place].error);
            alike.entries.emplace_back(healpix::cellOf(spots[place].position()), place);
        }
        for (auto& [size, alike] : m_classes) {
            std::ranges::sort(alike.entries);
        }
    }

    /// The places of those that pruning lets join `tuple`.
    const std::vector<std::uint32_t>& partnersOf(std::span<const Spot> tuple) {
        const Scatter scatter(tuple);
        const Spot mean = scatter.mean();
        const double room = m_threshold.value * m_threshold.value * leeway - scatter.sum;
        m_found.clear();
        for (const auto& [size, alike] : m_classes) {
            m_around.moveTo(healpix::cellOf(mean.position()), m_threshold.reach(mean, alike.largestError) * degree);
            for (const healpix::CellRange& range : m_around.ranges()) {
                for (auto entry = std::ranges::lower_bound(alike.entries, range.first, {}, &Entry::first);
                     entry != alike.entries.end() && entry->first < range.end; ++entry) {
                    const Spot& spot = m_spots[entry->second];
                    if (m_around.mayHold(entry->first) &&
                        scatter.growth(unitVector(spot.position()), weightOf(spot)) <= room) {
                        m_found.push_back(entry->second);
                    }
                }
            }
        }
        return m_found;
    }

private:
    using Entry = std::pair<std::uint64_t, std::uint32_t>;
    struct Class {
        double largestError = 0;
        std::vector<Entry> entries;
    };

    std::span<const Spot> m_spots;
    Threshold m_threshold;
    std::map<int, Class> m_classes;
    healpix::Neighbourhood m_around;
    std::vector<std::uint32_t> m_found;
};

} // namespace

double Threshold::reach(const Spot& mean, double error) const {
    // The centre lies within the sphere, so this is the sine of the angle and not its chord.
    const double sine = value * std::hypot(mean.error, error) * arcsec * leeway;
    return sine < 1 ? std::asin(sine) / degree : 180;
}

Tuples::Tuples(std::size_t tables, Threshold threshold) : m_threshold(threshold), m_spots(tables) {}

void Tuples::add(std::size_t table, std::vector<Spot> spots, const Progress& progress) {
    sortWithoutRepeats(spots);
    m_spots[table] = std::move(spots);
    const std::size_t width = m_spots.size();
    const bool isFirst = m_tablesAdded++ == 0;
    const bool isLast = m_tablesAdded == width;

    std::vector<std::uint32_t> longer;
    std::vector<std::uint32_t> places(width, noSpot);
    const auto offer = [&](std::uint32_t place) {
        places[table] = place;
        if (!isLast || matches(spotsAt(places))) {
            longer.insert(longer.end(), places.begin(), places.end());
            checkTupleCount(longer.size() / width);
        }
    };
    if (isFirst) {
        for (std::uint32_t place = 0; place < m_spots[table].size(); ++place) {
            offer(place);
        }
    } else {
        SpotFinder finder(m_spots[table], m_threshold);
        for (std::size_t tuple = 0; tuple < size(); ++tuple) {
            progress.throwIfCancelled();
            std::ranges::copy(placesOf(tuple), places.begin());
            std::ranges::for_each(finder.partnersOf(spotsAt(places)), offer);
        }
    }
    m_places = std::move(longer);

    if (isLast) {
        std::vector<std::size_t> order(size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, [this](std::size_t first, std::size_t second) {
            return std::ranges::lexicographical_compare(placesOf(first), placesOf(second));
        });
        keepOnly(order);
    }
}

void Tuples::dropThoseWith(std::vector<Spot> spots, const Progress& progress) {
    sortWithoutRepeats(spots);
    SpotFinder finder(spots, m_threshold);
    std::vector<std::size_t> lonely;
    for (std::size_t tuple = 0; tuple < size(); ++tuple) {
        progress.throwIfCancelled();
        std::vector<Spot> all = spotsAt(placesOf(tuple));
        const std::vector<std::uint32_t>& partners = finder.partnersOf(all);
        all.emplace_back();
        if (std::ranges::none_of(partners, [&](std::uint32_t place) {
                all.back() = spots[place];
                return matches(all);
            })) {
            lonely.push_back(tuple);
        }
    }
    keepOnly(lonely);
}

/// Also forgets the spots that none of them has.
void Tuples::keepOnly(std::span<const std::size_t> tuples) {
    const std::size_t width = m_spots.size();
    std::vector<std::uint32_t> places(tuples.size() * width);
    for (std::size_t table = 0; table < width; ++table) {
        std::vector<Spot> used;
        std::vector<std::uint32_t> newPlaces(m_spots[table].size(), noSpot);
        for (std::size_t at = 0; at < tuples.size(); ++at) {
            const std::uint32_t place = placesOf(tuples[at])[table];
            if (newPlaces[place] == noSpot) {
                newPlaces[place] = static_cast<std::uint32_t>(used.size());
                used.push_back(m_spots[table][place]);
            }
            places[at * width + table] = newPlaces[place];
        }
        m_spots[table] = std::move(used);
    }
    m_places = std::move(places);
}

std::vector<Spot> Tuples::spotsAt(Places places) const {
    std::vector<Spot> spots;
    spots.reserve(places.size() + 1);
    for (std::size_t table = 0; table < places.size(); ++table) {
        if (places[table] != noSpot) {
            spots.push_back(m_spots[table][places[table]]);
        }
    }
    return spots;
}

bool Tuples::matches(std::span<const Spot> spots) const {
    const double misfit = std::sqrt(chiSquareOf(spots));
    return misfit < m_threshold.value || (m_threshold.isInclusive && misfit == m_threshold.value);
}

std::vector<Spot> Tuples::means() const {
    std::vector<Spot> all(size());
    for (std::size_t tuple = 0; tuple < all.size(); ++tuple) {
        all[tuple] = Scatter(spotsAt(placesOf(tuple))).mean();
    }
    return all;
}

double Tuples::misfit(std::size_t tuple) const {
    return std::sqrt(chiSquareOf(spotsAt(placesOf(tuple))));
}

void checkTupleCount(std::size_t count) {
    if (count > limits::matchedTuples) {
        fail("a step of XMATCH would hold more than {} candidates; narrow it with a REGION or other conditions",
             withCommas(limits::matchedTuples));
    }
}

} // namespace milliard::remote
