#include "core/learn/methods.h"

#include <nanoflann.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace milliard::learn {
namespace {

// The names with underscores are those that nanoflann calls.

struct KnownPoints {
    std::vector<float> values;
    std::size_t dimensions = 1;
    /// Only building reads single coordinates, and has no other place where it could be stopped.
    std::function<void()> onBuilding;
    mutable std::uint32_t readings = 0;

    std::size_t kdtree_get_point_count() const { return values.size() / dimensions; }

    float kdtree_get_pt(std::size_t row, std::size_t axis) const {
        if (++readings % readingsPerCall == 0) {
            onBuilding();
        }
        return values[row * dimensions + axis];
    }

    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }

    static constexpr std::uint32_t readingsPerCall = 1U << 20;
};

struct SquaredDistance {
    using ElementType = float;
    using DistanceType = float;

    const KnownPoints& known;

    explicit SquaredDistance(const KnownPoints& points) : known(points) {}

    float evalMetric(const float* point, std::size_t row, std::size_t dimensions) const {
        const float* other = &known.values[row * dimensions];
        return std::transform_reduce(point, point + dimensions, other, 0.0F, std::plus(),
                                     [](float left, float right) { return accum_dist(left, right, 0); });
    }

    static float accum_dist(float left, float right, std::size_t /*axis*/) { return (left - right) * (left - right); }
};

/// Of points that are equally far it keeps those found first, and asks for no others: the library's own would have
/// every copy of a repeated point visited.
class NearestFound {
public:
    explicit NearestFound(std::size_t count) : m_rows(count), m_squares(count), m_found(count) {}

    void clear() {
        m_found.init(m_rows.data(), m_squares.data());
        m_reach = m_found.worstDist();
    }

    /// The nearest first.
    std::span<const std::uint32_t> rows() const { return m_rows; }

    bool addPoint(float square, std::uint32_t row) {
        m_found.addPoint(square, row);
        m_reach = std::nextafter(m_found.worstDist(), -1.0F);
        return m_reach >= 0;
    }

    float worstDist() const { return m_reach; }
    bool full() const { return m_found.full(); }

private:
    std::vector<std::uint32_t> m_rows;
    std::vector<float> m_squares;
    nanoflann::KNNResultSet<float, std::uint32_t> m_found;
    float m_reach = 0;
};

class NeighbourVote : public Model {
public:
    NeighbourVote(const Fitting& fitting, Classes classes, std::size_t neighbours)
        : m_known{{fitting.points.values.begin(), fitting.points.values.end()}, fitting.points.dimensions},
          m_labels(fitting.points.size()), m_classes(classes.count), m_neighbours(neighbours),
          m_tree(static_cast<int>(m_known.dimensions), m_known,
                 {leafSize, nanoflann::KDTreeSingleIndexAdaptorFlags::SkipInitialBuildIndex}) {
        // About six readings of each point on each level.
        const double share = KnownPoints::readingsPerCall / (6.0 * m_labels.size() * std::log2(m_labels.size() + 1));
        m_known.onBuilding = [&, done = 0.0]() mutable { fitting.progress.report(done = std::min(1.0, done + share)); };
        fitting.progress.report(0);
        m_tree.buildIndex();
        m_known.onBuilding = nullptr;

        // The points of a leaf are put side by side, which saves a search most of its cache misses.
        for (std::uint32_t place = 0; place < m_labels.size(); ++place) {
            const std::uint32_t row = std::exchange(m_tree.vAcc[place], place);
            std::copy_n(fitting.points[row], m_known.dimensions, &m_known.values[place * m_known.dimensions]);
            m_labels[place] = classes.labels[row];
        }
    }

    /// Of classes with equal votes, that with the nearest point wins.
    void label(Points points, std::span<Label> labels, std::span<float> probabilities) const override {
        NearestFound nearest(m_neighbours);
        std::vector<int> votes(m_classes);
        for (std::size_t row = 0; row < points.size(); ++row) {
            nearest.clear();
            m_tree.findNeighbors(nearest, points[row], {});
            for (const std::uint32_t neighbour : nearest.rows()) {
                ++votes[m_labels[neighbour]];
            }
            int most = 0;
            for (const std::uint32_t neighbour : nearest.rows()) {
                if (const int count = std::exchange(votes[m_labels[neighbour]], 0); count > most) {
                    most = count;
                    labels[row] = m_labels[neighbour];
                }
            }
            probabilities[row] = static_cast<float>(most) / static_cast<float>(m_neighbours);
        }
    }

private:
    static constexpr std::size_t leafSize = 24;

    KnownPoints m_known;
    std::vector<Label> m_labels;
    std::size_t m_classes;
    std::size_t m_neighbours;
    nanoflann::KDTreeSingleIndexAdaptor<SquaredDistance, KnownPoints> m_tree;
};

} // namespace

std::unique_ptr<Model> fitNeighbours(const Fitting& fitting, Classes classes, int neighbours) {
    return std::make_unique<NeighbourVote>(fitting, classes, std::min<std::size_t>(neighbours, fitting.points.size()));
}

} // namespace milliard::learn
