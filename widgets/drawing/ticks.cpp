#include "widgets/drawing/ticks.h"

#include "widgets/look/wording.h"

#include <cmath>

namespace milliard {
namespace {

int decadeOf(double value) {
    return static_cast<int>(std::floor(std::log10(value) + 1e-9));
}

/// The least of 1, 2, 5, 10 and so on that is no less than `least`.
double roundStep(double least) {
    const double decade = std::pow(10.0, decadeOf(least));
    const double digits = least / decade * (1 - 1e-9);
    return decade * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

QList<double> multiplesIn(Interval range, double step) {
    QList<double> places;
    const double first = std::ceil(range.low / step);
    for (int index = 0; (first + index) * step <= range.high && index < 1000; ++index) {
        places << (first + index) * step;
    }
    return places;
}

QString decadeLabel(double digit, int exponent, bool isPlain) {
    if (isPlain || exponent == 0 || exponent == 1) {
        return numberText(digit * std::pow(10.0, exponent), 6);
    }
    return (digit == 1 ? "" : QString::number(digit) + "×") + powerOfTenText(exponent);
}

} // namespace

Ticks linearTicks(Interval range, double room, double finestStep) {
    const double roomy = roundStep(range.size() / std::max(room, 2.0));
    // One tick alone gives no scale.
    const double step = std::max(multiplesIn(range, roomy).size() < 2 ? roundStep(roomy / 2.6) : roomy, finestStep);
    const bool isStepOfTwo = std::lround(step / std::pow(10.0, decadeOf(step))) == 2;
    Ticks ticks{.places = multiplesIn(range, step)};
    if (const double minorStep = step / (isStepOfTwo ? 4 : 5); minorStep >= finestStep) {
        ticks.minorPlaces = multiplesIn(range, minorStep);
    }

    constexpr int mostDigits = 5;
    const auto largestWithout = [&](double offset) {
        return std::max(std::abs(range.low - offset), std::abs(range.high - offset));
    };
    const double offsetStep = std::pow(10.0, decadeOf(range.size()) + 1);
    const double offset = decadeOf(largestWithout(0)) - decadeOf(step) >= mostDigits
                              ? std::trunc(range.centre() / offsetStep) * offsetStep
                              : 0;
    const int decade = decadeOf(largestWithout(offset));
    const int exponent = decade >= mostDigits || decadeOf(step) <= 1 - mostDigits ? decade : 0;
    const double factor = std::pow(10.0, exponent);
    for (const double place : ticks.places) {
        ticks.labels << resolvedText((place - offset) / factor, step / factor);
    }
    ticks.remainder = ((exponent != 0 ? "×" + powerOfTenText(exponent) : "") +
                       (offset != 0 ? (offset > 0 ? " + " : " − ") + resolvedText(std::abs(offset), offsetStep) : ""))
                          .trimmed();
    return ticks;
}

Ticks logTicks(Interval range, double room) {
    range = {std::clamp(range.low, -300.0, 299.0), std::clamp(range.high, -299.0, 300.0)};
    // A factor of five holds two of 1, 2, 5 and 10.
    if (range.size() < 0.7) {
        Ticks ticks =
            linearTicks({std::pow(10.0, range.low), std::pow(10.0, range.high)}, room * (1 - range.size() / 2));
        for (QList<double>* places : {&ticks.places, &ticks.minorPlaces}) {
            std::ranges::transform(*places, places->begin(), [](double value) { return std::log10(value); });
        }
        return ticks;
    }
    const double roomPerDecade = std::max(room, 2.0) / range.size();
    const auto stride = static_cast<int>(roundStep(std::max(1.0, 1 / roomPerDecade)));
    const bool isPlain = range.low > -4 && range.high < 4;
    Ticks ticks;
    for (auto exponent = static_cast<int>(std::floor(range.low)); exponent <= range.high; ++exponent) {
        for (int digit = 1; digit <= (stride == 1 ? 9 : 1); ++digit) {
            const double place = exponent + std::log10(digit);
            const bool isLabelled = digit == 1 ? exponent % stride == 0
                                               : (roomPerDecade >= 3 || range.size() < 1) &&
                                                     (isPlain || range.size() < 2.5) && (digit == 2 || digit == 5);
            if (range.contains(place) && isLabelled) {
                ticks.places << place;
                ticks.labels << decadeLabel(digit, exponent, isPlain);
            } else if (range.contains(place) && stride <= 10) {
                ticks.minorPlaces << place;
            }
        }
    }
    return ticks;
}

Ticks timeTicks(Interval range, double room, TimeUnit unit) {
    constexpr double farthest = 0x1p62;
    Ticks ticks{.places = multiplesIn(range, std::max(roundStep(range.size() / std::max(room, 2.0)), 1.0))};
    for (const double place : ticks.places) {
        ticks.labels
            << qt(timeText(static_cast<std::int64_t>(std::clamp(place, -farthest, farthest)), unit)).replace('T', ' ');
    }
    // Dates alone if they differ; otherwise the time, with the date said once where it is shared.
    QStringList dates;
    std::ranges::transform(ticks.labels, std::back_inserter(dates),
                           [](const QString& label) { return label.section(' ', 0, 0); });
    if (dates.removeDuplicates() == 0) {
        ticks.labels = dates;
        return ticks;
    }
    const bool sharesSeconds = ticks.labels[0].section('.', 0, 0) == ticks.labels[1].section('.', 0, 0);
    for (QString& label : ticks.labels) {
        label = (sharesSeconds ? label : label.section('.', 0, 0)).section(' ', 1);
    }
    ticks.remainder = "from " + dates[0];
    return ticks;
}

Ticks categoryTicks(Interval range, double room, std::span<const std::string> names) {
    Ticks ticks;
    const Interval named{std::max(range.low, 0.0), std::min(range.high, static_cast<double>(names.size()) - 1)};
    ticks.places = multiplesIn(named, std::ceil(range.size() / std::max(room, 2.0)));
    for (const double place : ticks.places) {
        ticks.labels << qt(names[static_cast<std::size_t>(place)]);
    }
    return ticks;
}

} // namespace milliard
