#pragma once

#include <cstdint>
#include <random>

namespace milliard::learn {

/// Random numbers. Each job that may run on any thread takes a `stream` of its own. The standard distributions are
/// avoided because their values differ between libraries.
class Draws {
public:
    Draws(std::uint64_t seed, std::uint64_t stream) {
        std::seed_seq words{seed, seed >> 32, stream};
        m_engine.seed(words);
    }

    /// From 0 to below 1.
    double share() { return static_cast<double>(static_cast<std::int64_t>(m_engine() >> 11)) * 0x1p-53; }

    /// For a count below 2^32.
    std::size_t below(std::size_t count) { return (m_engine() >> 32) * count >> 32; }

private:
    std::mt19937_64 m_engine;
};

} // namespace milliard::learn
