#pragma once

#include <array>
#include <cstdint>
#include <span>

// How well bins tell two kinds of rows apart. Saying which s of T rows are of one kind takes ln C(T, s) nats. Cutting
// the rows in two, and saying it of each part, takes less if the kinds lie differently; but it must also be said that
// there is a cut, and how many of the kind went each way. The score is the share of the nats that the best tree of
// cuts saves after paying for itself. So chance earns nothing, however few the rows, and with many rows the score
// tends to the mutual information of kind and bin, over the entropy of the kind.
namespace milliard::ranking {

/// Rows of the rarer kind and of the other.
struct Mix {
    std::int64_t few = 0;
    std::int64_t many = 0;

    std::int64_t total() const { return few + many; }
    Mix operator+(Mix other) const { return {few + other.few, many + other.many}; }
    Mix operator-(Mix other) const { return {few - other.few, many - other.many}; }
};

// In these, each of the many stands for `weight` times as many rows as each of the few, which is at least 1. The cuts
// are chosen by the rows as they were counted, and valued by the rows that they stand for.

/// From 0 to 1. The first cut sets the nulls apart, and each other halves the rows of a run of bins.
double separationAlong(Mix nulls, std::span<const Mix> bins, double weight);

inline constexpr std::size_t planeLevels = 64;
using PlaneCounts = std::array<std::uint16_t, planeLevels * planeLevels>;
/// The same for a square of planeLevels bins a side, in which each cut halves a rectangle either way.
double separationAcross(const PlaneCounts& few, const PlaneCounts& many, double weight);

} // namespace milliard::ranking
