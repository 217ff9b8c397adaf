#include "core/insight/ranking/planes.h"

#include "core/base/text.h"
#include "core/insight/ranking/dependence.h"
#include "core/insight/ranking/limits.h"

namespace milliard::ranking {
namespace {

constexpr std::int64_t planeRows = 50'000;
constexpr std::size_t mostPlanes = 100;
/// Of those that the screen likes best, so many are measured on the whole sample.
constexpr std::size_t measuredPlanes = 400;
constexpr double correlationOfCopy = 0.99;

struct Candidate {
    std::size_t x = 0;
    std::size_t y = 0;
    Dependence dependence;

    bool isCopy() const {
        constexpr std::int64_t leastRows = 10;
        return dependence.rows >= leastRows && std::abs(dependence.correlation) >= correlationOfCopy;
    }

    /// The last term is for the long tail that the noise has in few bins.
    bool isBeyondChance() const {
        return dependence.noise > 0 &&
               dependence.bits > 5 * dependence.noise + 8 / static_cast<double>(dependence.rows);
    }
};

class PlaneFinder {
public:
    PlaneFinder(const Resources& resources, std::vector<Subject> subjects, const Batch& sample,
                const Progress& progress)
        : m_resources(resources) {
        std::vector<Order> orders(subjects.size());
        resources.forEach(orders.size(), progress, [&](std::size_t index, std::size_t) {
            ChunkBuffer buffer;
            orders[index] = Order(numbersOf(sample.columns[index], buffer));
        });
        for (std::size_t index = 0; index < orders.size(); ++index) {
            if (orders[index].different > 2) {
                m_subjects.push_back(std::move(subjects[index]));
                m_orders.push_back(std::move(orders[index]));
                m_values.push_back(sample.columns[index]);
            }
        }
    }

    std::size_t columns() const { return m_orders.size(); }

    void screen(const Progress& progress) {
        constexpr std::size_t usualSteps = std::size_t{1} << 30;
        const std::size_t rows = std::clamp<std::size_t>(usualSteps / columns() / columns(), 512, 8192);
        const Screen screen(m_orders, std::min(rows, m_orders[0].ranks.size()));
        m_guesses.resize(columns());
        m_resources.forEach(columns(), progress, [&](std::size_t index, std::size_t) {
            // Long and short lists take turns, so that progress is even.
            const std::size_t y = index % 2 == 0 ? index / 2 : columns() - 1 - index / 2;
            m_guesses[y].reserve(y);
            for (std::size_t x = 0; x < y; ++x) {
                const Dependence rough = screen.dependenceOf(x, y);
                m_guesses[y].push_back({static_cast<float>(rough.bits - 2 * rough.noise),
                                        static_cast<float>(std::abs(rough.correlation))});
            }
        });
    }

    /// Each column that copies an earlier one, which is no copy itself.
    std::vector<Candidate> setCopiesAside(const Progress& progress) {
        constexpr std::size_t mostTries = 3;
        constexpr float leastRoughCorrelation = 0.95F;
        std::vector<Candidate> copies;
        m_isAside.resize(columns());
        for (std::size_t y = 0; y < columns(); ++y) {
            progress.throwIfCancelled();
            std::vector<std::size_t> suspects;
            for (std::size_t x = 0; x < y; ++x) {
                if (!m_isAside[x] && m_guesses[y][x].correlation >= leastRoughCorrelation) {
                    suspects.push_back(x);
                }
            }
            std::ranges::stable_sort(suspects, {}, [&](std::size_t x) { return -m_guesses[y][x].correlation; });
            for (std::size_t tried = 0; tried < std::min(suspects.size(), mostTries) && !m_isAside[y]; ++tried) {
                const Candidate pair{suspects[tried], y, dependenceOf(m_orders[suspects[tried]], m_orders[y])};
                if (pair.isCopy() && 10 * pair.dependence.rows >= 9 * m_orders[y].values) {
                    m_isAside[y] = true;
                    copies.push_back(pair);
                }
            }
        }
        return copies;
    }

    std::vector<Candidate> measureBest(const Progress& progress) const {
        std::vector<Candidate> best;
        const auto trim = [&] {
            std::ranges::stable_sort(best, {}, [](const Candidate& pair) { return -pair.dependence.bits; });
            best.resize(std::min(best.size(), measuredPlanes));
        };
        double bar = -HUGE_VAL;
        for (std::size_t y = 0; y < columns(); ++y) {
            for (std::size_t x = 0; x < y && !m_isAside[y]; ++x) {
                if (!m_isAside[x] && m_guesses[y][x].bits > bar) {
                    best.push_back({x, y, {.bits = m_guesses[y][x].bits}});
                }
            }
            if (best.size() > 2 * measuredPlanes) {
                trim();
                bar = best.back().dependence.bits;
            }
        }
        trim();
        m_resources.forEach(best.size(), progress, [&](std::size_t index, std::size_t) {
            best[index].dependence = dependenceOf(m_orders[best[index].x], m_orders[best[index].y]);
        });
        trim();
        return best;
    }

    std::vector<RankedPlane> drawn(std::span<const Candidate> pairs, const Progress& progress) const {
        std::vector<RankedPlane> planes(std::min(pairs.size(), mostPlanes));
        m_resources.forEach(planes.size(), progress, [&](std::size_t index, std::size_t) {
            auto [x, y, dependence] = pairs[index];
            if (!belongsAcross(m_subjects[x], m_subjects[y])) {
                std::swap(x, y);
            }
            std::array<ChunkBuffer, 2> buffers;
            const std::span<const double> across = numbersOf(m_values[x], buffers[0]);
            const std::span<const double> up = numbersOf(m_values[y], buffers[1]);
            const auto rangeOf = [](std::span<const double> values) {
                const Interval bulk = bulkOf(sortedExcerpt(values, 2048), 0.005);
                return framing(bulk, bulk);
            };
            Thumbnail thumbnail({rangeOf(across), rangeOf(up)}, thumbnailSide(dependence.rows));
            thumbnail.add(across, up);
            planes[index] = {m_subjects[x],   m_subjects[y],          dependence.rows,
                             dependence.bits, dependence.correlation, std::move(thumbnail)};
        });
        return planes;
    }

private:
    struct Guess {
        float bits;
        float correlation;
    };

    const Resources& m_resources;
    std::vector<Subject> m_subjects;
    std::vector<Order> m_orders;
    std::vector<Chunk> m_values;
    /// For each column, with each earlier one.
    std::vector<std::vector<Guess>> m_guesses;
    std::vector<bool> m_isAside;
};

} // namespace

RankedPlanes findPlanes(const Means& means, const std::optional<Expression>& where, std::span<const Expression> chosen,
                        const Progress& progress) {
    std::vector<Subject> subjects = subjectsOf(means.table, chosen);
    std::erase_if(subjects, [&](const Subject& subject) {
        if (subject.type == DataType::String && !chosen.empty()) {
            fail("{} is text, and planes are made of numbers", subject.name);
        }
        return subject.type == DataType::String || (subject.isIdentifier && chosen.empty());
    });
    if (subjects.size() > limits::planeColumns) {
        fail("planes are sought among at most {} columns, and these are {}; name some after 'among' in a script",
             withCommas(limits::planeColumns), withCommas(std::ssize(subjects)));
    }
    const std::shared_ptr<const Page> sample =
        drawSample(means, where, resolvedOf(subjects), planeRows, progress.part(0, 0.2));
    const Resources resources{means.executor, Scratch(0)};
    PlaneFinder finder(resources, std::move(subjects), sample->values, progress.part(0.2, 0.4));
    RankedPlanes ranked{sample->total, std::ssize(sample->rows), finder.columns()};
    if (finder.columns() < 2) {
        return ranked;
    }
    finder.screen(progress.part(0.4, 0.8));
    std::vector<Candidate> copies = finder.setCopiesAside(progress);
    std::vector<Candidate> planes;
    for (const Candidate& pair : finder.measureBest(progress.part(0.8, 0.95))) {
        if (pair.isCopy() || pair.isBeyondChance()) {
            (pair.isCopy() ? copies : planes).push_back(pair);
        }
    }
    ranked.planes = finder.drawn(planes, progress.part(0.95, 1));
    ranked.copies = finder.drawn(copies, progress.part(1, 1));
    return ranked;
}

} // namespace milliard::ranking
