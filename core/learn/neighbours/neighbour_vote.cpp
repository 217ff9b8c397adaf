#include "core/learn/methods.h"
#include "core/learn/neighbours/neighbour_search.h"

#include <algorithm>
#include <utility>

namespace milliard::learn {
namespace {

class NeighbourVote : public Model {
public:
    NeighbourVote(const Fitting& fitting, Classes classes, std::size_t neighbours)
        : m_search(fitting.points, classes.labels, neighbours, fitting.progress), m_classes(classes.count) {}

    /// Of classes with equal votes, that with the nearest point wins.
    void label(Points points, std::span<Label> labels, std::span<float> probabilities) const override {
        std::vector<int> votes(m_classes);
        m_search.forEachOf(points, [&](std::size_t row, std::span<const Label> neighbours) {
            for (const Label neighbour : neighbours) {
                ++votes[neighbour];
            }
            int most = 0;
            for (const Label neighbour : neighbours) {
                if (const int count = std::exchange(votes[neighbour], 0); count > most) {
                    most = count;
                    labels[row] = neighbour;
                }
            }
            probabilities[row] = static_cast<float>(most) / static_cast<float>(neighbours.size());
        });
    }

private:
    NeighbourSearch m_search;
    std::size_t m_classes;
};

} // namespace

std::unique_ptr<Model> fitNeighbours(const Fitting& fitting, Classes classes, int neighbours) {
    return std::make_unique<NeighbourVote>(fitting, classes, std::min<std::size_t>(neighbours, fitting.points.size()));
}

} // namespace milliard::learn
