#include "core/analysis/statistics/quantiles.h"

#include "core/analysis/order/order_words.h"
#include "core/analysis/order/word_selection.h"
#include "core/base/limits.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"

namespace milliard {
namespace {

std::vector<Value> quantilesOf(const StepPtr& step, const std::vector<double>& shares, const ChosenRows& rows,
                               const Resources& resources, const Progress& progress) {
    const WordSource source = [&](Frame& frame, std::span<std::uint64_t> words) {
        const Chunk values = frame.evaluate(*step);
        orderWords(values, false, 0, words);
        if (isFloat(values.type)) {
            return static_cast<std::size_t>(std::remove(words.begin(), words.end(), nullWord) - words.begin());
        }
        std::size_t count = values.nulls == nullptr ? words.size() : 0;
        for (std::size_t row = 0; values.nulls != nullptr && row < words.size(); ++row) {
            words[count] = words[row];
            count += 1 - values.nulls[row];
        }
        return count;
    };
    std::vector<QuantilePlace> places;
    const auto ranksAmong = [&](std::uint64_t count) {
        std::vector<std::uint64_t> ranks;
        for (const double share : std::span(shares).first(count > 0 ? shares.size() : 0)) {
            const QuantilePlace& place = places.emplace_back(share, count);
            ranks.insert(ranks.end(), {place.lowRank, place.highRank});
        }
        return ranks;
    };
    const std::vector<std::uint64_t> words =
        selectWords(wordsIn(rows, source, resources), ranksAmong, resources, progress);
    std::vector<Value> values(shares.size());
    for (std::size_t index = 0; index < places.size(); ++index) {
        const Value low = valueOfWord(words[2 * index], step->type);
        const Value high = valueOfWord(words[2 * index + 1], step->type);
        const double between = places[index].between(toDouble(low), toDouble(high));
        values[index] = low == high ? low : std::isnan(between) ? Value() : between;
    }
    return values;
}

} // namespace

QuantilePlace::QuantilePlace(double share, std::uint64_t count) {
    const double place = share * static_cast<double>(count - 1);
    lowRank = static_cast<std::uint64_t>(place);
    fraction = place - std::floor(place);
    highRank = lowRank + (fraction > 0 ? 1 : 0);
}

double QuantilePlace::between(double low, double high) const {
    if (!std::isfinite(high - low)) {
        return low == high ? low : low * (1 - fraction) + high * fraction;
    }
    // From the nearer end, so that the result rounds as numpy's does.
    return fraction < 0.5 ? low + (high - low) * fraction : high - (high - low) * (1 - fraction);
}

double checkedShare(double share) {
    if (!(share >= 0 && share <= 1)) {
        fail("a quantile must be a number from 0 to 1, such as 0.9");
    }
    return share;
}

Quantiles findQuantiles(const QuantilesRequest& request, const ChosenRows& rows, const Resources& resources,
                        const Progress& progress) {
    if (request.shares.size() > limits::quantiles) {
        fail("at most {} quantiles can be found at once", limits::quantiles);
    }
    const StepPtr step = compileNumber(request.expression, rows.info());
    std::vector<double> shares = request.shares;
    std::ranges::for_each(shares, checkedShare);
    if (!request.wantsMad) {
        return {quantilesOf(step, shares, rows, resources, progress)};
    }

    shares.push_back(0.5);
    Quantiles found{quantilesOf(step, shares, rows, resources, progress.part(0, 0.5))};
    const double median = toDouble(found.values.back());
    found.values.pop_back();
    if (std::isfinite(median)) {
        const StepPtr distance = callStep("abs", {callStep("-", {toFloat64(step), constantStep(median)})});
        found.mad = toDouble(quantilesOf(distance, {0.5}, rows, resources, progress.part(0.5, 1))[0]);
    }
    return found;
}

} // namespace milliard
