#include "core/insight/clumps/clumps.h"

#include "core/geometry/polygon.h"
#include "core/insight/clumps/hill.h"

namespace milliard::clumps {
namespace {

/// Of a view's width and height: the finest cell, and the widest core.
constexpr double finestShare = 1.0 / 1024;
constexpr double widestShare = 1.0 / 24;

Point scaledSize(Point size, double factor) {
    return {factor * size.x, factor * size.y};
}

Point sizeOf(const Box& box) {
    return {box.x.size(), box.y.size()};
}

Box boxAround(Point centre, Point reach) {
    return {{centre.x - reach.x, centre.x + reach.x}, {centre.y - reach.y, centre.y + reach.y}};
}

std::vector<Peak> peaksIn(const Terrain& terrain, const Box& box, Point finest, Point widest,
                          const Progress& progress) {
    const Point margin = scaledSize(widest, surroundingsReach);
    const Box wider{{box.x.low - margin.x, box.x.high + margin.x}, {box.y.low - margin.y, box.y.high + margin.y}};
    return findPeaks(terrain.count(wider, finest, progress), box, widest, progress);
}

std::vector<Peak> peaksInView(const Terrain& terrain, const Progress& progress) {
    const Point size = sizeOf(terrain.box());
    return peaksIn(terrain, terrain.box(), scaledSize(size, finestShare), scaledSize(size, widestShare), progress);
}

/// The nearest of those that the click is on, give or take some pixels. A small one is harder to hit, so it goes
/// before a large one that is only a little nearer.
std::optional<Peak> peakUnder(std::vector<Peak> peaks, Point click, Point pixel) {
    constexpr double slack = 5;
    const auto distance = [click](const Peak& peak, Point unit) {
        return std::hypot((peak.centre.x - click.x) / unit.x, (peak.centre.y - click.y) / unit.y);
    };
    std::erase_if(peaks, [&](const Peak& peak) {
        return distance(peak, {peak.width.x + slack * pixel.x, peak.width.y + slack * pixel.y}) > 1;
    });
    if (peaks.empty()) {
        return std::nullopt;
    }
    return std::ranges::min(peaks, {}, [&](const Peak& peak) {
        return distance(peak, pixel) + std::min(std::hypot(peak.width.x / pixel.x, peak.width.y / pixel.y), slack);
    });
}

/// First in cells far finer than pixels, since a clump may be a speck; then at the scales of the whole view.
std::optional<Peak> peakAt(const Terrain& terrain, Point click, Point pixel, const Progress& progress) {
    constexpr double reach = 16;
    std::vector<Peak> peaks = peaksIn(terrain, boxAround(click, scaledSize(pixel, reach)), scaledSize(pixel, 1.0 / 8),
                                      scaledSize(pixel, reach / 2), progress.part(0, 0.5));
    const std::optional<Peak> small = peakUnder(std::move(peaks), click, pixel);
    return small ? small : peakUnder(peaksInView(terrain, progress.part(0.5, 1)), click, pixel);
}

bool isAlike(const Shape& a, const Shape& b) {
    const auto isNear = [](double one, double other) { return one < 1.2 * other && other < 1.2 * one; };
    return isNear(a.spread.x, b.spread.x) && isNear(a.spread.y, b.spread.y) &&
           std::abs(a.correlation - b.correlation) < 0.2;
}

/// Grid and smoothing follow from the clump's shape, and that from them, so it goes round until they agree.
std::optional<Hill> settledHill(const Terrain& terrain, Shape shape, Hill::Summit summit, Point leastSpread,
                                const Progress& progress) {
    constexpr int mostRounds = 5;
    constexpr double cellsInSpread = 12;
    std::optional<Hill> hill;
    for (int round = 0; round < mostRounds; ++round) {
        const Progress part = progress.part(1 - std::exp2(-round), 1 - std::exp2(-round - 1));
        Hill next(terrain.count(boxAround(shape.centre, scaledSize(shape.spread, Hill::gridReach)),
                                scaledSize(shape.spread, 1 / cellsInSpread), part),
                  shape, summit);
        if (!next.exists()) {
            break;
        }
        hill = std::move(next);
        Shape better = hill->measured().value_or(shape);
        better.spread = {std::max(better.spread.x, leastSpread.x), std::max(better.spread.y, leastSpread.y)};
        if (isAlike(std::exchange(shape, better), better)) {
            break;
        }
    }
    return hill;
}

} // namespace

std::vector<Peak> findClumps(Engine& engine, const Scene& scene, const Progress& progress) {
    const std::vector<Terrain> terrains = Terrain::covering(engine, scene, progress);
    std::vector<Peak> all;
    double done = 0;
    for (const Terrain& terrain : terrains) {
        const double from = std::exchange(done, done + 1 / static_cast<double>(terrains.size()));
        const std::vector<Peak> ofOthers = all;
        for (Peak peak : peaksInView(terrain, progress.part(from, done))) {
            const bool isOwn = terrain.owns(peak.centre);
            peak.centre = terrain.placeOf(peak.centre);
            const auto isSame = [&peak](const Peak& other) {
                return separation(onSky(peak.centre), onSky(other.centre)) < std::min(peak.width.x, other.width.x);
            };
            if (isOwn && std::ranges::none_of(ofOthers, isSame)) {
                all.push_back(peak);
            }
        }
    }
    std::ranges::stable_sort(all, std::greater(), &Peak::significance);
    return all;
}

Catch catchClump(Engine& engine, const Scene& scene, const Click& click, const Progress& progress) {
    constexpr double usualPixels = 400;
    // The box in which a Gaussian stands out most from a background is so many of its deviations wide.
    constexpr double spreadsInCore = 2.8;
    if (!(std::hypot(click.place.x, click.place.y) < 1e150)) {
        fail("a clump's place is two numbers within ±1e150");
    }
    const Terrain terrain(engine, scene, click.place, progress);
    const Point point = terrain.pointOf(click.place);
    const Point pixel = click.pixel.value_or(scaledSize(sizeOf(terrain.box()), 1 / usualPixels));
    std::optional<Peak> peak = click.peak;
    if (peak) {
        peak->centre = terrain.pointOf(peak->centre);
    } else {
        peak = peakAt(terrain, point, pixel, progress.part(0, 0.4));
    }

    const Shape guess =
        peak ? Shape{peak->centre, scaledSize(peak->width, 1 / spreadsInCore), 0, std::pow(peak->significance, 2)}
             : Shape{point, scaledSize(sizeOf(terrain.box()), 1 / Hill::gridReach), 0, 1000};
    const std::optional<Hill> hill = settledHill(terrain, guess, peak ? Hill::Summit::Near : Hill::Summit::Uphill,
                                                 scaledSize(pixel, 1.0 / 200), progress.part(0.4, 1));
    // A climb always ends somewhere, if only on the highest bump of noise.
    constexpr double leastWorth = 50;
    if (!hill || (!peak && (hill->isPlateau() || hill->measured().value_or(Shape()).worth < leastWorth))) {
        fail("no clump stands out there");
    }

    const Ladder ladder = hill->ladder();
    Catch caught{.lowest = -static_cast<int>(ladder.best)};
    caught.saddle = ladder.saddle ? std::optional(caught.lowest + static_cast<int>(*ladder.saddle)) : std::nullopt;
    for (const std::vector<Point>& outline : ladder.outlines) {
        caught.regions.push_back(terrain.polygon(outline, scaledSize(sizeOf(boundsOf(outline)), 1.0 / 300)));
    }
    return caught;
}

} // namespace milliard::clumps
