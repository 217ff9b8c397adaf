#include "core/insight/clumps/peaks.h"

#include "core/analysis/maps/contrast.h"

#include <cmath>
#include <numbers>
#include <optional>

namespace milliard::clumps {
namespace {

/// In standard deviations: how far a core must rise over the densest box of its size on a ring around it.
constexpr double leastRise = 2.7;
constexpr double fewestCoreRows = 5;

/// By its first cell and its size.
struct CellBox {
    int x = 0;
    int y = 0;
    int columns = 1;
    int rows = 1;

    CellBox moved(int right, int up) const { return {x + right, y + up, columns, rows}; }
    /// By so many of its sizes on every side.
    CellBox grown(int by) const {
        return {x - by * columns, y - by * rows, (2 * by + 1) * columns, (2 * by + 1) * rows};
    }
};

/// Gives the rows in any box from four numbers.
class BoxSums {
public:
    explicit BoxSums(const Heights& cells)
        : m_columns(cells.columns), m_rows(cells.rows), m_sums(static_cast<std::size_t>(m_columns + 1) * (m_rows + 1)) {
        for (int x = 0; x < m_columns; ++x) {
            double column = 0;
            for (int y = 0; y < m_rows; ++y) {
                column += cells.values[x * m_rows + y];
                m_sums[(x + 1) * (m_rows + 1) + y + 1] = below(x, y + 1) + column;
            }
        }
    }

    bool holds(const CellBox& box) const {
        return box.x >= 0 && box.y >= 0 && box.x + box.columns <= m_columns && box.y + box.rows <= m_rows;
    }
    double in(const CellBox& box) const {
        return below(box.x + box.columns, box.y + box.rows) - below(box.x, box.y + box.rows) -
               below(box.x + box.columns, box.y) + below(box.x, box.y);
    }

private:
    double below(int x, int y) const { return m_sums[x * (m_rows + 1) + y]; }

    int m_columns;
    int m_rows;
    std::vector<double> m_sums;
};

/// The surroundings are a frame of this many cores' area, which leaves a gap for the clump's own wings.
constexpr double coresInFrame = 16;

double rowsInFrame(const BoxSums& sums, const CellBox& core) {
    return sums.in(core.grown(2)) - sums.in(core.grown(1));
}

/// From `contrast` times its surroundings.
bool standsOut(const BoxSums& sums, const CellBox& core, double contrast, double threshold) {
    const double share = contrast / coresInFrame;
    const double rows = sums.in(core);
    if (rows < fewestCoreRows) {
        return false;
    }
    // The Gaussian approximation is cheap, and errs upwards.
    const double frame = rowsInFrame(sums, core);
    const double excess = rows - share * frame;
    return excess > 0 && excess * excess >= threshold * threshold * share * frame &&
           contrastOf(Contrast::Significance, rows, frame, share) >= threshold;
}

/// Nothing if the way leads beyond the neighbours, which have their own turn.
std::optional<CellBox> fullestNear(const BoxSums& sums, const CellBox& start) {
    for (CellBox best = start;;) {
        const CellBox from = best;
        for (const int right : {-1, 0, 1}) {
            for (const int up : {-1, 0, 1}) {
                best = sums.in(from.moved(right, up)) > sums.in(best) ? from.moved(right, up) : best;
            }
        }
        if (2 * std::abs(best.x - start.x) > start.columns || 2 * std::abs(best.y - start.y) > start.rows ||
            !sums.holds(best.grown(2))) {
            return std::nullopt;
        }
        if (best.x == from.x && best.y == from.y) {
            return best;
        }
    }
}

/// A ridge, an edge and a corner of the field all stand out from the mean of their surroundings, but go on in some
/// direction.
double riseOverRing(const BoxSums& sums, const CellBox& core) {
    const int across = 2 * core.columns;
    const int upwards = 2 * core.rows;
    double highest = 0;
    for (int x = -across; x <= across; ++x) {
        highest = std::max({highest, sums.in(core.moved(x, -upwards)), sums.in(core.moved(x, upwards))});
    }
    for (int y = -upwards; y <= upwards; ++y) {
        highest = std::max({highest, sums.in(core.moved(-across, y)), sums.in(core.moved(across, y))});
    }
    // A thin ridge fills small boxes unevenly, by where it cuts their cells.
    const double ridge = std::max(1 - rowsInFrame(sums, core) / coresInFrame / std::max(highest, 1.0), 0.0);
    const double margin = 1.03 + 0.8 * ridge / std::min(core.columns, core.rows);
    return contrastOf(Contrast::Significance, sums.in(core), highest, margin);
}

Peak peakIn(const Counts& counts, const BoxSums& sums, const CellBox& core) {
    const double rows = sums.in(core);
    const double frame = rowsInFrame(sums, core);
    Point centre;
    for (int x = core.x; x < core.x + core.columns; ++x) {
        centre.x += x * sums.in({x, core.y, 1, core.rows}) / rows;
    }
    for (int y = core.y; y < core.y + core.rows; ++y) {
        centre.y += y * sums.in({core.x, y, core.columns, 1}) / rows;
    }
    return {counts.placeOf(centre), counts.inPlane({1.0 * core.columns, 1.0 * core.rows}),
            contrastOf(Contrast::Significance, rows, frame, 1 / coresInFrame), rows, frame / coresInFrame};
}

struct Summit {
    Peak peak;
    /// Over its ring. Unlike the significance, it falls once a core takes in what the clump stands on.
    double rise = 0;
};

/// They come by growing size. A wider one is a known clump seen again, a blend of known ones, or their host.
void admitSummit(std::vector<Summit>& known, const Summit& summit) {
    const Peak& peak = summit.peak;
    const auto isWithin = [&peak](const Peak& other, double ofPeak, double ofOther) {
        return std::abs(other.centre.x - peak.centre.x) <= ofPeak * peak.width.x + ofOther * other.width.x &&
               std::abs(other.centre.y - peak.centre.y) <= ofPeak * peak.width.y + ofOther * other.width.y;
    };
    const auto areaOf = [](const Peak& each) { return each.width.x * each.width.y; };
    Summit* same = nullptr;
    double explained = 0;
    bool hasPeer = false;
    for (Summit& other : known) {
        explained += isWithin(other.peak, 0.5, 0.5) ? other.peak.rows - other.peak.background : 0;
        hasPeer |= 4 * areaOf(other.peak) >= areaOf(peak) && isWithin(other.peak, 1.5, 0);
        if (isWithin(other.peak, 0, 0.3) && (same == nullptr || areaOf(other.peak) > areaOf(same->peak))) {
            same = &other;
        }
    }
    if (same != nullptr) {
        *same = summit.rise > same->rise ? summit : *same;
    } else if (!hasPeer && explained < 0.3 * (peak.rows - peak.background)) {
        known.push_back(summit);
    }
}

/// From two cells up, each about twice the area of the last.
std::vector<CellBox> coreSizes(Point widest) {
    std::vector<CellBox> sizes;
    const double longest = std::max({widest.x, widest.y, 2.0});
    for (int step = 2; std::pow(std::numbers::sqrt2, step) < 1.2 * longest; ++step) {
        const double share = std::min(std::pow(std::numbers::sqrt2, step) / longest, 1.0);
        // Only an axis of few distinct values has so few cells that one must do.
        const auto side = [share](double most) {
            return std::max(static_cast<int>(std::lround(share * most)), most >= 2 ? 2 : 1);
        };
        sizes.push_back({0, 0, side(widest.x), side(widest.y)});
    }
    return sizes;
}

} // namespace

std::vector<Peak> findPeaks(const Counts& counts, const Box& within, Point widest, const Progress& progress) {
    const BoxSums sums(counts.cells);
    const std::vector<CellBox> sizes = coreSizes(counts.inCells(widest));
    const Point span = counts.inCells({within.x.size(), within.y.size()});
    const double rows = sums.in({0, 0, counts.cells.columns, counts.cells.rows});

    // Noise passes z standard deviations in about exp(-z²/2) / (2.5 z) of the trials.
    double trials = 0;
    for (const CellBox& size : sizes) {
        trials += std::min(4 * span.x * span.y / (size.columns * size.rows), rows);
    }
    const double threshold = std::sqrt(2 * std::log(std::max(trials, 3000.0)));

    std::vector<Summit> summits;
    for (const CellBox& size : sizes) {
        progress.throwIfCancelled();
        // With enough rows, the curvature of any smooth field is significant. Its effect grows with a core's area.
        const double contrast = 1.05 + 0.2 * size.columns * size.rows / (sizes.back().columns * sizes.back().rows);
        for (int x = 0; x < counts.cells.columns; x += std::max(size.columns / 2, 1)) {
            for (int y = 0; y < counts.cells.rows; y += std::max(size.rows / 2, 1)) {
                const CellBox box = size.moved(x, y);
                if (!sums.holds(box.grown(2)) || !standsOut(sums, box, contrast, threshold / 2)) {
                    continue;
                }
                const std::optional<CellBox> core = fullestNear(sums, box);
                const double rise = core && standsOut(sums, *core, contrast, threshold) ? riseOverRing(sums, *core) : 0;
                if (rise >= leastRise) {
                    admitSummit(summits, {peakIn(counts, sums, *core), rise});
                }
            }
        }
    }
    std::vector<Peak> peaks;
    for (const Summit& summit : summits) {
        if (within.contains(summit.peak.centre)) {
            peaks.push_back(summit.peak);
        }
    }
    std::ranges::stable_sort(peaks, std::greater(), &Peak::significance);
    return peaks;
}

} // namespace milliard::clumps
