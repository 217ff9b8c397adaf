#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace milliard::learn {

/// Borrowed rows of finite coordinates, one row after another. They are centred, and none is beyond ±1e15.
struct Points {
    std::span<const float> values;
    std::size_t dimensions = 1;

    std::size_t size() const { return values.size() / dimensions; }
    const float* operator[](std::size_t row) const { return values.data() + row * dimensions; }
    Points part(std::size_t first, std::size_t count) const {
        return {values.subspan(first * dimensions, count * dimensions), dimensions};
    }
};

/// Clusters and classes are numbered from 0.
using Label = std::int32_t;
inline constexpr Label noise = -1;

/// What has been learnt. It owes nothing to the points that it was fitted to, and serves any number of threads at once.
class Model {
public:
    virtual ~Model() = default;

    /// Of each point: its label, and how sure that is, from 0 to 1. It gets a few thousand at a time.
    virtual void label(Points points, std::span<Label> labels, std::span<float> probabilities) const = 0;
};

} // namespace milliard::learn
