#pragma once

#include "core/base/split_mix.h"
#include "core/sky/vector3.h"

#include <array>
#include <cstdint>
#include <numbers>

namespace milliard::demo {

/// SplitMix64. It costs nothing to start, so each row has a stream of its own and can be made on any thread. The
/// standard distributions are avoided because their values differ between libraries.
///
/// Never draw twice in one expression, except inside braces: compilers disagree on which draw comes first.
class Random {
public:
    Random(std::uint64_t seed, std::uint64_t stream) : m_state(split_mix::mixed(split_mix::at(0, seed) + stream)) {}

    std::uint64_t bits() { return split_mix::mixed(m_state += split_mix::step); }

    /// Strictly between 0 and 1.
    double uniform() { return (static_cast<double>(static_cast<std::int64_t>(bits() >> 12)) + 0.5) * 0x1p-52; }

    /// Several for the price of one, sharing its 64 bits.
    template <std::size_t Count>
    std::array<double, Count> uniforms() {
        constexpr std::uint64_t levels = std::uint64_t{1} << (64 / Count);
        std::uint64_t unused = bits();
        std::array<double, Count> values{};
#pragma GCC unroll 4
        for (double& value : values) {
            value = (static_cast<double>(static_cast<std::int64_t>(unused % levels)) + 0.5) / levels;
            unused /= levels;
        }
        return values;
    }

    bool chance(double probability) { return uniform() < probability; }

    std::size_t below(std::size_t count) { return static_cast<std::size_t>(((bits() >> 32) * count) >> 32); }

    double angle() { return 2 * std::numbers::pi * uniform(); }

    /// By Marsaglia's polar method.
    double normal() {
        for (;;) {
            const auto [across, up] = uniforms<2>();
            const double x = 2 * across - 1;
            const double y = 2 * up - 1;
            if (const double square = x * x + y * y; square < 1) {
                return x * std::sqrt(-2 * std::log(square) / square);
            }
        }
    }

    Vector3 normal(const Vector3& deviation) {
        return {deviation.x * normal(), deviation.y * normal(), deviation.z * normal()};
    }

    Vector3 direction() {
        const double z = 2 * uniform() - 1;
        const double azimuth = angle();
        const double radius = std::sqrt(1 - z * z);
        return {radius * std::cos(azimuth), radius * std::sin(azimuth), z};
    }

private:
    std::uint64_t m_state;
};

} // namespace milliard::demo
