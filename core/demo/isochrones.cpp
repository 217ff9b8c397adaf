#include "core/demo/isochrones.h"

#include "core/demo/arithmetic.h"
#include "core/demo/dust.h"

#include <algorithm>
#include <array>

namespace milliard::demo {
namespace {

constexpr double brightestLimit = -4;
constexpr double limitsPerMagnitude = 50;
constexpr int limitCount = 1'000;
constexpr double reddeningPerExtinction = 0.53;

/// An absolute G magnitude and an unreddened BP - RP.
struct StarType {
    double magnitude;
    double colour;
};

double distanceModulus(double distance) {
    return 10 + 5 / std::numbers::ln10 * std::log(distance);
}

double mainSequenceColour(double magnitude) {
    constexpr auto knots = std::to_array<StarType>({{-5, -0.4},
                                                    {-1, -0.22},
                                                    {0, -0.13},
                                                    {1, -0.02},
                                                    {2, 0.19},
                                                    {3, 0.47},
                                                    {4, 0.69},
                                                    {4.7, 0.82},
                                                    {5.5, 0.98},
                                                    {6.5, 1.24},
                                                    {7.5, 1.58},
                                                    {9, 2.1},
                                                    {11, 2.68},
                                                    {14, 3.4}});
    const auto next = std::ranges::upper_bound(knots.begin() + 1, knots.end() - 1, magnitude, {}, &StarType::magnitude);
    const StarType& last = *(next - 1);
    return blend(last.colour, next->colour, (magnitude - last.magnitude) / (next->magnitude - last.magnitude));
}

StarType between(const StarType& from, const StarType& to, double fraction) {
    return {blend(from.magnitude, to.magnitude, fraction), blend(from.colour, to.colour, fraction)};
}

} // namespace

Isochrones::Isochrones(const StarFormation& formation) {
    const bool coeval = formation.youngestTurnOff == formation.oldestTurnOff;
    const int generations = coeval ? 1 : 16;
    m_colourScatter = coeval ? 0.01 : 0.12;
    m_magnitudeScatter = coeval ? 0 : 0.4;
    for (int generation = 0; generation < generations; ++generation) {
        // Turn-offs fade ever more slowly with age, so most generations lie near the oldest.
        const double youth = square(square((generation + 0.5) / generations));
        addGeneration(blend(formation.oldestTurnOff, formation.youngestTurnOff, youth), formation.metallicity,
                      coeval ? 2'000 : 500);
    }

    const auto magnitudeOf = [](const Stretch& stretch) { return stretch.magnitude + stretch.magnitudeStep / 2.0; };
    std::ranges::stable_sort(m_stretches, {}, magnitudeOf);
    for (int step = 0; step < limitCount; ++step) {
        const auto end =
            std::ranges::upper_bound(m_stretches, brightestLimit + step / limitsPerMagnitude, {}, magnitudeOf);
        m_brighterThan.push_back(std::max<std::uint32_t>(8, end - m_stretches.begin()));
    }
}

void Isochrones::addGeneration(double turnOff, double metallicity, double stretches) {
    // A curve takes the share of its stars that lie before a point, and gives the point.
    const auto add = [&](double share, auto curve) {
        const int count = static_cast<int>(std::ceil(share * stretches));
        for (int index = 0; index < count; ++index) {
            const StarType from = curve(1.0 * index / count);
            const StarType to = curve((index + 1.0) / count);
            m_stretches.push_back({static_cast<float>(from.magnitude), static_cast<float>(from.colour),
                                   static_cast<float>(to.magnitude - from.magnitude),
                                   static_cast<float>(to.colour - from.colour)});
        }
    };
    const double tint = 0.09 * metallicity;

    const double top = turnOff - 0.6;
    const auto mainSequence = [&](double t) {
        const double magnitude = blend(top, 12.5, 0.14 * std::pow(t, 0.3) + 0.86 * std::pow(t, 0.7));
        const double ageing = 0.22 * std::exp((top - magnitude) / 0.55);
        return StarType{magnitude, mainSequenceColour(magnitude) + ageing + tint};
    };
    add(1, mainSequence);

    const StarType giantBase{top - 0.15, 1.02 + tint};
    // Massive stars cross to the giant branch too quickly to be caught on the way.
    if (turnOff > 1.5) {
        add(0.008, [&](double t) { return between(mainSequence(0), giantBase, t); });
    }

    const double tip = std::min(-2.8, top - 2);
    add(0.025, [&](double t) {
        const double climb = -std::log(1 - 0.92 * t) / -std::log(0.08);
        const double reddening = 0.45 * climb + (0.75 + 0.25 * metallicity) * std::pow(climb, 4);
        return StarType{blend(giantBase.magnitude, tip, climb), giantBase.colour + reddening};
    });

    // Helium burns in a red clump, or in metal-poor stars along a horizontal branch that droops at its blue end.
    if (metallicity > -1) {
        const double clump = std::min(0.5, top - 0.6);
        add(0.01, [&](double t) { return between({clump + 0.15, 1.1 + tint}, {clump - 0.2, 1.17 + tint}, t); });
    } else {
        add(0.002, [](double t) { return StarType{0.45 + 0.9 * std::pow(1 - t, 9), blend(0.05, 0.9, std::sqrt(t))}; });
    }

    const auto whiteDwarfs = [](double t) { return StarType{10.5 + 3.5 * std::sqrt(t), blend(-0.4, 0.6, t)}; };
    add(0.004, whiteDwarfs);
}

const Isochrones::Stretch& Isochrones::drawStretch(double limit, double fraction) const {
    const auto step = static_cast<int>((limit - brightestLimit) * limitsPerMagnitude);
    const std::uint32_t visible = m_brighterThan[std::clamp(step, 0, limitCount - 1)];
    return m_stretches[static_cast<int>(fraction * visible)];
}

void Isochrones::drawPhotometry(Stars stars) const {
    // First as if each star had magnitude and colour 0.
    for (Star* star : stars) {
        const double extinction = Dust::extinction(star->dustDepth, star->distance);
        star->gMag = distanceModulus(star->distance) + extinction;
        star->bpRp = reddeningPerExtinction * extinction;
    }
    for (Star* star : stars) {
        const auto [which, along] = star->random.uniforms<2>();
        const auto [fading, companion, first, second] = star->random.uniforms<4>();
        // The catalogue fades out instead of ending at a wall.
        const Stretch& stretch = drawStretch(faintestMagnitude - 1.3 * square(fading) - star->gMag, which);
        // An unresolved twin adds 0.75 magnitudes, but most companions are far fainter.
        const double excess = 0.75 * square(square(square(square(companion))));
        star->gMag += stretch.magnitude + along * stretch.magnitudeStep - excess;
        // The sum and the difference of two draws are uncorrelated.
        star->gMag += m_magnitudeScatter * (first + second - 1);
        star->bpRp += stretch.colour + along * stretch.colourStep + m_colourScatter * (first - second);
    }
}

} // namespace milliard::demo
