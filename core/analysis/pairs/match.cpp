#include "core/analysis/pairs/match.h"

#include "core/analysis/order/order_words.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

namespace milliard {
namespace {

constexpr double arcsec = degree / 3600;

StepPtr numberOf(const MatchSide& side, const Expression& expression) {
    return toFloat64(compileNumber(expression, side.rows.info()));
}

StepPtr errorOf(const MatchSide& side) {
    const Expression none = Expression::literal(0.0);
    return numberOf(side,
                    Expression::call("coalesce", {Expression::call("max", {side.error.value_or(none), none}), none}));
}

/// Looks for one row's partners in the other table's index, which knows positions to a fraction of a milliarcsecond.
class Probe {
public:
    explicit Probe(const SkyIndex& index)
        : m_index(index), m_nearRadius(0.05 / std::sqrt(static_cast<double>(index.entries().size() + 1))) {}

    template <class Visit>
    void forEachWithin(std::uint64_t cell, double radius, const Visit& visit) {
        m_around.moveTo(cell, radius);
        for (const healpix::CellRange& range : m_around.ranges()) {
            for (const Entry& other : m_index.rowsIn(range)) {
                if (m_around.mayHold(other.major)) {
                    visit(other);
                }
            }
        }
    }

    /// A radius that holds the nearest partner, so that a generous one in a crowded field costs no more than a tight
    /// one.
    double radiusOfNearest(std::uint64_t cell, double radius) {
        // NOLINTNEXTLINE(bugprone-float-loop-counter)
        for (double tried = m_nearRadius; 2 * tried < radius; tried *= 4) {
            double chord = HUGE_VAL;
            forEachWithin(cell, tried, [&](const Entry& other) {
                chord = std::min(chord, length(healpix::centreOf(other.major) - healpix::centreOf(cell)));
            });
            if (chord < 1) {
                return std::min(radius, 2 * std::asin(chord / 2) + 4 * healpix::finestRadius);
            }
        }
        return radius;
    }

private:
    const SkyIndex& m_index;
    double m_nearRadius;
    healpix::Neighbourhood m_around;
};

class Matcher {
public:
    Matcher(MatchSide& left, MatchSide& right, double radius, const Resources& resources)
        : m_left(left), m_right(right), m_radius(radius), m_resources(resources) {}

    bool hasErrors() const { return m_left.error || m_right.error; }

    /// A few more than match, in order and perhaps some twice.
    Pairs candidates(Find find, const Progress& progress) {
        EntrySorter sorter(m_resources);
        if (hasErrors()) {
            // A pair is within twice the larger of its errors, so the row that has it finds the other.
            probeFrom(true, false, sorter, progress.part(0, 0.4));
            probeFrom(false, false, sorter, progress.part(0.4, 0.8));
        } else {
            // The smaller table asks, unless that may find many partners for each row that wants only its nearest.
            const double largest =
                static_cast<double>(std::max(m_left.index.entries().size(), m_right.index.entries().size()));
            const bool wantsNearest =
                (find == Find::Best1 || find == Find::Best2) && largest * std::pow(m_radius * arcsec, 2) > 0.1;
            probeFrom(wantsNearest ? find == Find::Best1
                                   : m_left.index.entries().size() <= m_right.index.entries().size(),
                      wantsNearest, sorter, progress.part(0, 0.8));
        }
        return sorter.take(progress.part(0.8, 1));
    }

    /// With `areBounded`, null for the pairs that do not match.
    LargeArray<double> separations(const Pairs& pairs, bool areBounded, const Progress& progress) const {
        const auto stepsOf = [](const MatchSide& side) {
            return std::array{numberOf(side, side.position.longitude), numberOf(side, side.position.latitude),
                              errorOf(side)};
        };
        const std::array steps{stepsOf(m_left), stepsOf(m_right)};
        const bool usesErrors = areBounded && hasErrors();
        LargeArray<double> all(pairs.size(), m_resources.scratch);
        forEachBatch(pairs, *m_left.rows.table, *m_right.rows.table, m_resources, progress,
                     [&](const Gather& lefts, const Gather& rights, std::size_t first) {
                         std::array<ChunkBuffer, 6> buffers;
                         std::array<std::span<const double>, 3> a;
                         std::array<std::span<const double>, 3> b;
                         for (std::size_t index = 0; index < (usesErrors ? 3 : 2); ++index) {
                             a[index] = lefts.read(*steps[0][index], buffers[index]).values<double>();
                             b[index] = rights.read(*steps[1][index], buffers[3 + index]).values<double>();
                         }
                         std::vector<double> angles(a[0].size());
                         for (std::size_t row = 0; row < angles.size(); ++row) {
                             const double angle = 3600 * separation({a[0][row], a[1][row]}, {b[0][row], b[1][row]});
                             const bool isRepeat = first + row > 0 && !(pairs[first + row - 1] < pairs[first + row]);
                             angles[row] = areBounded && (isRepeat || angle > m_radius ||
                                                          (usesErrors && angle > a[2][row] + b[2][row]))
                                               ? nullNumber
                                               : angle;
                         }
                         all.write(first, angles);
                     });
        all.seal();
        return all;
    }

    /// Gives each row to its closest pair that is still free.
    std::vector<bool> best(const Pairs& pairs, const LargeArray<double>& angles, Find find,
                           const Progress& progress) const {
        EntrySorter sorter(m_resources);
        m_resources.forEachStretch(pairs.size(), maxChunkRows, progress.part(0, 0.4),
                                   [&](std::size_t first, std::size_t count, std::size_t worker) {
                                       std::vector<Entry> entries;
                                       for (std::size_t place = first; place < first + count; ++place) {
                                           if (!std::isnan(angles[place])) {
                                               entries.push_back({place, wordOf(angles[place])});
                                           }
                                       }
                                       sorter.add(entries, worker);
                                   });
        const LargeArray<Entry> closestFirst = sorter.take(progress.part(0.4, 0.8));
        std::vector<bool> isLeftTaken(static_cast<std::size_t>(m_left.rows.info().rows));
        std::vector<bool> isRightTaken(static_cast<std::size_t>(m_right.rows.info().rows));
        std::vector<bool> isChosen(pairs.size());
        for (const Entry& entry : closestFirst.values()) {
            progress.throwIfCancelled();
            if (const Entry pair = pairs[entry.minor]; !isLeftTaken[pair.major] && !isRightTaken[pair.minor]) {
                isChosen[entry.minor] = true;
                isLeftTaken[pair.major] = find != Find::Best2;
                isRightTaken[pair.minor] = find != Find::Best1;
            }
        }
        return isChosen;
    }

private:
    void probeFrom(bool isLeft, bool wantsNearest, EntrySorter& sorter, const Progress& progress) {
        const MatchSide& asking = isLeft ? m_left : m_right;
        SkyIndex& other = (isLeft ? m_right : m_left).index;
        if (hasErrors() && !asking.error) {
            return;
        }
        other.addDirectory(m_resources);
        const StepPtr error = errorOf(asking);
        // Beside a row without an error, a pair is within the one error that it has.
        const double errorsAway = (isLeft ? m_right : m_left).error ? 2 : 1;
        const std::span<const Entry> entries = asking.index.entries().values();
        m_resources.forEachStretch(
            entries.size(), m_resources.sizes.slice, progress,
            [&](std::size_t first, std::size_t count, std::size_t worker) {
                ChunkBuffer buffer;
                const std::span<const double> errors =
                    hasErrors() ? errorsOf(entries.subspan(first, count), *asking.rows.table, *error, buffer)
                                : std::span<const double>();
                Probe probe(other);
                PairBuffer pairs(sorter, worker, progress);
                for (std::size_t index = 0; index < count; ++index) {
                    const Entry row = entries[first + index];
                    const double radius =
                        arcsec * (errors.empty() ? m_radius : std::min(m_radius, errorsAway * errors[index]));
                    probe.forEachWithin(row.major, wantsNearest ? probe.radiusOfNearest(row.major, radius) : radius,
                                        [&](const Entry& partner) {
                                            pairs.add(isLeft ? row.minor : partner.minor,
                                                      isLeft ? partner.minor : row.minor);
                                        });
                }
                pairs.flush();
            });
    }

    static std::span<const double> errorsOf(std::span<const Entry> entries, const Table& table, const Step& error,
                                            ChunkBuffer& buffer) {
        std::vector<std::uint64_t> rows(entries.size());
        std::ranges::transform(entries, rows.begin(), &Entry::minor);
        Gather gather;
        gather.aimAt(rows, table);
        return gather.read(error, buffer).values<double>();
    }

    MatchSide& m_left;
    MatchSide& m_right;
    double m_radius;
    const Resources& m_resources;
};

} // namespace

Pairs matchRows(MatchSide& left, MatchSide& right, double radius, Find find, const Resources& resources,
                const Progress& progress) {
    Matcher matcher(left, right, radius, resources);
    const Pairs candidates = matcher.candidates(find, progress.part(0, 0.5));
    const LargeArray<double> angles = matcher.separations(candidates, true, progress.part(0.5, 0.75));
    if (find == Find::All) {
        return pairsWhere(
            candidates, [&](std::size_t place) { return !std::isnan(angles[place]); }, resources,
            progress.part(0.75, 1));
    }
    const std::vector<bool> isChosen = matcher.best(candidates, angles, find, progress.part(0.75, 0.95));
    return pairsWhere(
        candidates, [&](std::size_t place) { return isChosen[place]; }, resources, progress.part(0.95, 1));
}

LargeArray<double> separationsOf(const Pairs& pairs, MatchSide& left, MatchSide& right, const Resources& resources,
                                 const Progress& progress) {
    return Matcher(left, right, HUGE_VAL, resources).separations(pairs, false, progress);
}

} // namespace milliard
