#include "core/learn/neighbours/neighbour_search.h"

#include "core/learn/tiles/tile_kernels.h"

#include <nanoflann.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace milliard::learn {
namespace {

// The names in another style are those that nanoflann calls.

struct KnownPoints {
    static constexpr std::uint32_t readingsPerCall = 1U << 20;

    std::vector<float> values;
    std::size_t dimensions = 1;
    /// Only building reads single coordinates, and it has no other place where it could be stopped.
    std::function<void()> onBuilding;
    mutable std::uint32_t readings = 0;

    Points points() const { return {values, dimensions}; }

    std::size_t kdtree_get_point_count() const { return points().size(); }

    float kdtree_get_pt(std::size_t row, std::size_t axis) const {
        if (++readings % readingsPerCall == 0) {
            onBuilding();
        }
        return points()[row][axis];
    }

    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }
};

struct KnownDistance {
    using ElementType = float;
    using DistanceType = float;

    const KnownPoints& known;

    explicit KnownDistance(const KnownPoints& points) : known(points) {}

    float evalMetric(const float* point, std::size_t row, std::size_t dimensions) const {
        return std::transform_reduce(point, point + dimensions, known.points()[row], 0.0F, std::plus(),
                                     [](float left, float right) { return accum_dist(left, right, 0); });
    }

    static float accum_dist(float left, float right, std::size_t /*axis*/) { return (left - right) * (left - right); }
};

/// Of points that are equally far it keeps those found first, and asks for no others: the library's own would have
/// every copy of a repeated point visited.
class NearestFound {
public:
    NearestFound(std::span<const Label> known, std::size_t count)
        : m_known(known), m_labels(count), m_squares(count), m_found(count) {}

    void begin() {
        m_found.init(m_labels.data(), m_squares.data());
        m_reach = m_found.worstDist();
    }

    std::span<const Label> labels() const { return m_labels; }
    /// About how many nodes all its searches have visited.
    std::size_t visits() const { return m_visits; }

    bool addPoint(float square, std::size_t row) {
        m_found.addPoint(square, m_known[row]);
        m_reach = std::nextafter(m_found.worstDist(), -1.0F);
        return m_reach >= 0;
    }

    float worstDist() {
        ++m_visits;
        return m_reach;
    }

    bool full() const { return m_found.full(); }

private:
    std::span<const Label> m_known;
    std::vector<Label> m_labels;
    std::vector<float> m_squares;
    nanoflann::KNNResultSet<float, Label> m_found;
    float m_reach = 0;
    std::size_t m_visits = 0;
};

} // namespace

struct NeighbourSearch::Index {
    static constexpr std::size_t leafSize = 24;

    KnownPoints known;
    nanoflann::KDTreeSingleIndexAdaptor<KnownDistance, KnownPoints> tree;

    explicit Index(Points points)
        : known{{points.values.begin(), points.values.end()}, points.dimensions},
          tree(static_cast<int>(points.dimensions), known,
               {leafSize, nanoflann::KDTreeSingleIndexAdaptorFlags::SkipInitialBuildIndex}) {}
};

NeighbourSearch::NeighbourSearch(Points points, std::span<const Label> labels, std::size_t neighbours,
                                 const Progress& progress)
    : m_index(std::make_unique<Index>(points)), m_labels(points.size()), m_neighbours(neighbours) {
    KnownPoints& known = m_index->known;
    // Each point is read about four times on each level.
    const auto count = static_cast<double>(m_labels.size());
    const double share = KnownPoints::readingsPerCall / (4 * count * std::log2(count + 1));
    known.onBuilding = [&, done = 0.0]() mutable { progress.report(done = std::min(1.0, done + share)); };
    progress.report(0);
    m_index->tree.buildIndex();
    known.onBuilding = nullptr;

    // The points of a leaf are put side by side, which saves a search most of its cache misses.
    for (std::uint32_t place = 0; place < m_labels.size(); ++place) {
        const std::uint32_t row = std::exchange(m_index->tree.vAcc[place], place);
        std::copy_n(points[row], points.dimensions, &known.values[place * points.dimensions]);
        m_labels[place] = labels[row];
    }
    m_usesTree = treePays(progress);
}

NeighbourSearch::~NeighbourSearch() = default;

void NeighbourSearch::forEachOf(Points points, const Taker& take) const {
    m_usesTree ? searchTree(points, take) : compareAll(points, take);
}

/// Points that fill many dimensions leave a tree little to skip.
bool NeighbourSearch::treePays(const Progress& progress) const {
    constexpr std::size_t trials = 32;
    // So many points are compared with vectors in the time of one visit.
    constexpr std::size_t pointsPerVisit = 40;
    // One more, since each finds itself.
    NearestFound nearest(m_labels, m_neighbours + 1);
    for (std::size_t trial = 0; trial < trials; ++trial) {
        progress.throwIfCancelled();
        nearest.begin();
        m_index->tree.findNeighbors(nearest, m_index->known.points()[trial * m_labels.size() / trials], {});
        if (nearest.visits() * pointsPerVisit > trials * m_labels.size()) {
            return false;
        }
    }
    return true;
}

void NeighbourSearch::searchTree(Points points, const Taker& take) const {
    NearestFound nearest(m_labels, m_neighbours);
    for (std::size_t row = 0; row < points.size(); ++row) {
        nearest.begin();
        m_index->tree.findNeighbors(nearest, points[row], {});
        take(row, nearest.labels());
    }
}

void NeighbourSearch::compareAll(Points points, const Taker& take) const {
    const TiledPoints tiled(points);
    const Points known = m_index->known.points();
    std::vector<NearestFound> nearest(tileRows, NearestFound(m_labels, m_neighbours));
    for (std::size_t number = 0; number < tiled.tiles(); ++number) {
        const PointTile tile = tiled.tile(number);
        Strip<float> reaches{};
        for (std::size_t row = 0; row < tile.size; ++row) {
            nearest[row].begin();
            reaches[row] = nearest[row].worstDist();
        }
        for (std::size_t other = 0;; ++other) {
            Strip<float> squares;
            other += findWithinReach(tile, known.part(other, m_labels.size() - other), reaches, squares);
            if (other == m_labels.size()) {
                break;
            }
            for (std::size_t row = 0; row < tile.size; ++row) {
                if (squares[row] < reaches[row]) {
                    nearest[row].addPoint(squares[row], other);
                    reaches[row] = nearest[row].worstDist();
                }
            }
        }
        for (std::size_t row = 0; row < tile.size; ++row) {
            take(number * tileRows + row, nearest[row].labels());
        }
    }
}

} // namespace milliard::learn
