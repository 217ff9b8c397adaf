#include "core/engine/derived/learning/features.h"

#include "core/analysis/order/gather.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/learn/limits.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace milliard {
namespace {

/// As numpy's.
double quantileAmong(std::span<const double> sorted, double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    return std::lerp(sorted[static_cast<std::size_t>(place)], sorted[static_cast<std::size_t>(std::ceil(place))],
                     place - std::floor(place));
}

/// Where the middle half of the values are equal, what stands in is the mean distance of the others from them.
double spreadAbout(double median, std::span<const double> values) {
    if (const double range = quantileAmong(values, 0.75) - quantileAmong(values, 0.25); range > 0) {
        return range;
    }
    const auto others = static_cast<double>(std::ssize(values) - std::ranges::count(values, median));
    return std::accumulate(values.begin(), values.end(), 0.0, [&](double sum, double value) {
        return value == median ? sum : sum + std::abs(value - median) / others;
    });
}

/// One for all the features that keep their units, so that their squares neither overflow nor vanish in single
/// precision. A power of two changes no digit.
double commonFactorFor(double widestSpread) {
    constexpr int mostBits = 30;
    const int bits = std::isnormal(widestSpread) ? std::ilogb(widestSpread) : 0;
    return std::ldexp(1.0, bits > mostBits ? mostBits - bits : bits < -mostBits ? -bits : 0);
}

} // namespace

Features::Features(const std::vector<Expression>& expressions, const TableInfo& table) : m_scales(expressions.size()) {
    if (expressions.empty() || expressions.size() > learn::limits::features) {
        fail("it takes from 1 to {} expressions to learn from, and not {}", learn::limits::features,
             expressions.size());
    }
    for (const Expression& expression : expressions) {
        const StepPtr step = compile(expression, table);
        if (step->type == DataType::String || !step->isScalar()) {
            fail("only numbers can be learnt from, and {} is {}", expression.text(),
                 step->isScalar() ? "text" : "an array");
        }
        m_steps.push_back(toFloat64(step));
    }
}

void Features::findComplete(Frame& frame, std::vector<std::uint32_t>& places) const {
    places.resize(frame.size());
    std::iota(places.begin(), places.end(), 0);
    for (const StepPtr& step : m_steps) {
        const std::span<const double> values = frame.evaluate(*step).values<double>();
        std::erase_if(places, [values](std::uint32_t place) { return !std::isfinite(values[place]); });
    }
}

std::vector<std::size_t> Features::fitScales(const Table& table, std::span<const std::uint64_t> rows, bool isScaled,
                                             const Resources& resources, const Progress& progress) {
    Gather gather;
    gather.aimAt(rows, table);
    std::vector<double> spreads(size());
    resources.forEach(size(), progress, [&](std::size_t feature, std::size_t) {
        ChunkBuffer buffer;
        const std::span<const double> read = gather.read(*m_steps[feature], buffer).values<double>();
        std::vector<double> values(read.begin(), read.end());
        hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
        const double median = quantileAmong(values, 0.5);
        spreads[feature] = spreadAbout(median, values);
        m_scales[feature] = {median, std::isnormal(spreads[feature]) ? 1 / spreads[feature] : 1};
    });
    const double commonFactor = commonFactorFor(std::ranges::max(spreads));
    std::vector<std::size_t> constants;
    for (std::size_t feature = 0; feature < size(); ++feature) {
        if (spreads[feature] == 0) {
            m_scales[feature].factor = 0;
            constants.push_back(feature);
        } else if (!isScaled) {
            m_scales[feature].factor = commonFactor;
        }
    }
    return constants;
}

void Features::read(Frame& frame, std::span<const std::uint32_t> places, std::span<float> values) const {
    // Sums of squares must stay finite in single precision.
    constexpr double farthest = 1e15;
    for (std::size_t feature = 0; feature < size(); ++feature) {
        const std::span<const double> column = frame.evaluate(*m_steps[feature]).values<double>();
        const Scale scale = m_scales[feature];
        for (std::size_t index = 0; index < places.size(); ++index) {
            const double offset = std::clamp(column[places[index]] - scale.centre, -DBL_MAX, DBL_MAX);
            values[index * size() + feature] =
                static_cast<float>(std::clamp(offset * scale.factor, -farthest, farthest));
        }
    }
}

std::vector<float> Features::read(const Table& table, std::span<const std::uint64_t> rows, const Resources& resources,
                                  const Progress& progress) const {
    std::vector<float> values(rows.size() * size());
    std::vector<std::uint32_t> all(maxChunkRows);
    std::iota(all.begin(), all.end(), 0);
    resources.forEachStretch(rows.size(), 8 * maxChunkRows, progress,
                             [&](std::size_t first, std::size_t count, std::size_t) {
                                 Gather gather;
                                 gather.aimAt(rows.subspan(first, count), table);
                                 gather.forEachFrame([&](Frame& frame, std::span<const std::uint32_t> places) {
                                     read(frame, std::span(all).first(places.size()),
                                          std::span(values).subspan((first + places[0]) * size()));
                                 });
                             });
    table.checkIntact();
    return values;
}

} // namespace milliard
