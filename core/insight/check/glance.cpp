#include "core/insight/check/glance.h"

#include "core/insight/check/limits.h"
#include "core/insight/check/sentinels.h"

#include <algorithm>
#include <cmath>

namespace milliard::checking {
namespace {

struct EqualValues {
    Value value;
    std::int64_t count = 0;
};

/// Rising.
template <class T>
std::vector<EqualValues> equalValuesIn(const Chunk& sample) {
    std::vector<T> values;
    for (std::size_t row = 0; row < sample.size; ++row) {
        if (!sample.isNull(row)) {
            values.push_back(std::get<T>(valueAt(sample, row)));
        }
    }
    std::sort(values.begin(), values.end());
    std::vector<EqualValues> runs;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (index == 0 || values[index] != values[index - 1]) {
            runs.push_back({Value(std::in_place_type<T>, values[index])});
        }
        ++runs.back().count;
    }
    return runs;
}

constexpr std::int64_t leastSpike = 6;

/// The neighbours are the nearest values that occur, so the step of a quantised column does not matter.
bool towersOver(const EqualValues& suspect, std::span<const EqualValues> ordinary) {
    constexpr std::ptrdiff_t neighbours = 5;
    constexpr std::int64_t factor = 4;
    // Fewer are categories, whose counts may be anything.
    constexpr std::size_t fewestValues = 12;
    if (suspect.count < leastSpike || ordinary.size() < fewestValues) {
        return false;
    }
    const auto place = std::ranges::lower_bound(ordinary, suspect.value, {}, &EqualValues::value);
    return std::all_of(place - std::min(neighbours, place - ordinary.begin()),
                       place + std::min(neighbours, ordinary.end() - place),
                       [&](const EqualValues& near) { return factor * near.count <= suspect.count; });
}

void lookAtNumbers(Glance& glance, std::span<const EqualValues> runs, const ColumnInfo& column) {
    std::vector<EqualValues> suspects;
    std::vector<EqualValues> ordinary;
    std::int64_t ordinaryRows = 0;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const EqualValues& run = runs[index];
        const bool mayMatter = run.count >= leastSpike || std::min(index, runs.size() - 1 - index) < sentinelLayers;
        // -1 is too plain a number to suspect, unless it is the only negative one.
        const bool isLoneMinusOne = toDouble(run.value) == -1 && ordinary.empty() && index + 1 < runs.size() &&
                                    toDouble(runs[index + 1].value) >= 0;
        if (isLoneMinusOne || (mayMatter && looksLikeSentinel(run.value, column))) {
            suspects.push_back(run);
        } else {
            ordinary.push_back(run);
            ordinaryRows += run.count;
        }
    }
    for (std::int64_t before = 0; const EqualValues& run : ordinary) {
        const double number = toDouble(run.value);
        glance.areWhole = glance.areWhole && number == std::floor(number);
        glance.median = 2 * before < ordinaryRows ? number : glance.median;
        before += run.count;
    }
    for (const EqualValues& suspect : suspects) {
        if (towersOver(suspect, ordinary)) {
            glance.spikes.push_back(suspect.value);
        }
    }
}

} // namespace

Glance Glance::at(const Chunk& sample, const ColumnInfo& column) {
    Value any;
    for (std::size_t row = 0; row < sample.size && any == Value(); ++row) {
        any = valueAt(sample, row);
    }
    if (any == Value()) {
        return {};
    }
    const std::vector<EqualValues> runs = std::visit([&]<class T>(const T&) { return equalValuesIn<T>(sample); }, any);
    Glance glance{.distinct = std::ssize(runs), .least = runs[0].value};
    for (const EqualValues& run : runs) {
        glance.values += run.count;
        glance.repeated += run.count > 1 ? 1 : 0;
    }
    if (isInteger(column.type) || isFloat(column.type)) {
        lookAtNumbers(glance, runs, column);
    }
    return glance;
}

} // namespace milliard::checking
