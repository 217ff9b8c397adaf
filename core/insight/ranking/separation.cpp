#include "core/insight/ranking/separation.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

namespace milliard::ranking {
namespace {

/// Both in nats. Chance pays for a whole tree in well under one column of a hundred.
constexpr double priceOfCut = std::numbers::ln2;
constexpr double priceOfTree = 7 * std::numbers::ln2;

const std::vector<double>& logFactorials() {
    static const std::vector<double> table = [] {
        std::vector<double> sums(std::size_t{1} << 16);
        for (std::size_t number = 2; number < sums.size(); ++number) {
            sums[number] = sums[number - 1] + std::log(static_cast<double>(number));
        }
        return sums;
    }();
    return table;
}

/// What a tree of cuts saves: on the rows that were counted, and on those that they stand for.
struct Saving {
    double counted = 0;
    double weighted = 0;
};

class Ledger {
public:
    explicit Ledger(double weight) : m_weight(weight) {}

    [[gnu::always_inline]] double natsOf(Mix mix) const {
        return logFactorial(mix.total()) - logFactorial(mix.few) - logFactorial(mix.many);
    }

    /// Of a cut and of the trees below its parts; nothing if they do not pay.
    Saving ofCut(Mix one, Mix other, Saving belowOne, Saving belowOther) const {
        const Mix whole = one + other;
        const std::int64_t outcomes = std::min({whole.few, whole.many, one.total(), other.total()}) + 1;
        const double price = priceOfCut + logFactorial(outcomes) - logFactorial(outcomes - 1);
        const double counted =
            natsOf(whole) - natsOf(one) - natsOf(other) - price + belowOne.counted + belowOther.counted;
        if (counted <= 0) {
            return {};
        }
        return {counted, weightedNatsOf(whole) - weightedNatsOf(one) - weightedNatsOf(other) - price +
                             belowOne.weighted + belowOther.weighted};
    }

    double scoreOf(Saving saving, Mix whole) const {
        return saving.counted > priceOfTree ? std::max((saving.weighted - priceOfTree) / weightedNatsOf(whole), 0.0)
                                            : 0;
    }

private:
    double logFactorial(std::int64_t number) const {
        return number < std::ssize(m_table) ? m_table[number] : stirlingsSeries(static_cast<double>(number));
    }

    [[gnu::noinline]] static double stirlingsSeries(double x) {
        return (x + 0.5) * std::log(x) - x + std::log(2 * std::numbers::pi) / 2 + 1 / (12 * x);
    }

    /// A bin in which a sample has found none of the many may well hold some, so it gets half a row.
    double weightedNatsOf(Mix mix) const {
        return natsOf({mix.few, static_cast<std::int64_t>((static_cast<double>(mix.many) + 0.5) * m_weight)});
    }

    double m_weight;
    std::span<const double> m_table = logFactorials();
};

/// `sums` are those of the rows before each of the bins, none of which is empty, and after the last.
Saving savingAlong(std::span<const Mix> sums, const Ledger& ledger) {
    const Mix whole = sums.back() - sums.front();
    if (sums.size() < 3 || whole.few == 0 || whole.many == 0) {
        return {};
    }
    const auto imbalance = [&](Mix sum) { return std::abs(2 * (sum - sums.front()).total() - whole.total()); };
    const std::size_t cut = std::ranges::min_element(sums.begin() + 1, sums.end() - 1, {}, imbalance) - sums.begin();
    return ledger.ofCut(sums[cut] - sums.front(), sums.back() - sums[cut], savingAlong(sums.first(cut + 1), ledger),
                        savingAlong(sums.subspan(cut), ledger));
}

/// A stretch of either axis is a node of a binary tree: 1 is all of it, and 2n and 2n + 1 are the halves of n.
class RectangleCutter {
public:
    RectangleCutter(const PlaneCounts& few, const PlaneCounts& many, double weight) : m_ledger(weight) {
        for (std::size_t x = 0; x < planeLevels; ++x) {
            Mix line;
            for (std::size_t y = 0; y < planeLevels; ++y) {
                line = line + Mix{few[x * planeLevels + y], many[x * planeLevels + y]};
                m_sums[(x + 1) * corners + y + 1] = m_sums[x * corners + y + 1] + line;
            }
        }
        // Smaller rectangles are very many, and add little.
        m_leastRows = std::max<std::int64_t>(m_sums.back().total() / 256, 8);
    }

    double score() { return m_ledger.scoreOf(savingIn(1, 1, m_sums.back()), m_sums.back()); }

private:
    static constexpr std::size_t corners = planeLevels + 1;
    static constexpr std::size_t nodes = 2 * planeLevels;

    static std::pair<std::size_t, std::size_t> endsOf(std::size_t node) {
        const std::size_t length = nodes >> std::bit_width(node);
        return {node * length - planeLevels, (node + 1) * length - planeLevels};
    }

    Mix mixIn(std::size_t x, std::size_t y) const {
        const auto [left, right] = endsOf(x);
        const auto [low, high] = endsOf(y);
        return m_sums[right * corners + high] - m_sums[left * corners + high] - m_sums[right * corners + low] +
               m_sums[left * corners + low];
    }

    Saving savingIn(std::size_t x, std::size_t y, Mix whole) {
        if (whole.few == 0 || whole.many == 0 || whole.total() < m_leastRows) {
            return {};
        }
        Saving& best = m_savings[x * nodes + y];
        if (best.counted >= 0) {
            return best;
        }
        best = {};
        const auto consider = [&](std::size_t oneX, std::size_t oneY, std::size_t otherX, std::size_t otherY) {
            const Mix one = mixIn(oneX, oneY);
            const Saving saving =
                m_ledger.ofCut(one, whole - one, savingIn(oneX, oneY, one), savingIn(otherX, otherY, whole - one));
            best = saving.counted > best.counted ? saving : best;
        };
        if (x < planeLevels) {
            consider(2 * x, y, 2 * x + 1, y);
        }
        if (y < planeLevels) {
            consider(x, 2 * y, x, 2 * y + 1);
        }
        return best;
    }

    Ledger m_ledger;
    std::vector<Mix> m_sums = std::vector<Mix>(corners * corners);
    /// Negative until they are known.
    std::vector<Saving> m_savings = std::vector<Saving>(nodes * nodes, Saving{-1});
    std::int64_t m_leastRows = 0;
};

} // namespace

double separationAlong(Mix nulls, std::span<const Mix> bins, double weight) {
    const Ledger ledger(weight);
    std::vector<Mix> sums(1);
    for (const Mix bin : bins) {
        if (bin.total() > 0) {
            sums.push_back(sums.back() + bin);
        }
    }
    const Saving ofValues = savingAlong(sums, ledger);
    return ledger.scoreOf(nulls.total() > 0 ? ledger.ofCut(nulls, sums.back(), {}, ofValues) : ofValues,
                          nulls + sums.back());
}

double separationAcross(const PlaneCounts& few, const PlaneCounts& many, double weight) {
    return RectangleCutter(few, many, weight).score();
}

} // namespace milliard::ranking
