#include "core/remote/search/coverage.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QDateTime>

#include <cmath>
#include <map>

namespace milliard::remote {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double mjdOf1970 = 40'587;
constexpr double millisecondsPerDay = 86'400'000;

struct BandEnd {
    double metres = 0;
    /// It was given as a frequency or an energy.
    bool isInverse = false;
};

std::optional<BandEnd> readBandEnd(std::string_view text) {
    constexpr double hertz = metresOfHertz;
    constexpr double electronVolt = metresOfElectronVolt;
    // The wavelength of one unit.
    static const std::map<std::string_view, BandEnd> units{{"m", {1}},
                                                           {"cm", {1e-2}},
                                                           {"mm", {1e-3}},
                                                           {"um", {1e-6}},
                                                           {"µm", {1e-6}},
                                                           {"nm", {1e-9}},
                                                           {"A", {1e-10}},
                                                           {"Å", {1e-10}},
                                                           {"Angstrom", {1e-10}},
                                                           {"Hz", {hertz, true}},
                                                           {"kHz", {hertz / 1e3, true}},
                                                           {"MHz", {hertz / 1e6, true}},
                                                           {"GHz", {hertz / 1e9, true}},
                                                           {"THz", {hertz / 1e12, true}},
                                                           {"eV", {electronVolt, true}},
                                                           {"keV", {electronVolt / 1e3, true}},
                                                           {"MeV", {electronVolt / 1e6, true}},
                                                           {"GeV", {electronVolt / 1e9, true}},
                                                           {"TeV", {electronVolt / 1e12, true}}};
    if (equalIgnoringCase(text, "any")) {
        return std::nullopt;
    }
    const std::size_t unitStart = text.find_last_of("0123456789.") + 1;
    const double number = numberIn<double>(text.substr(0, unitStart)).value_or(0);
    const auto unit = units.find(trimmed(text.substr(unitStart)));
    if (unit == units.end() || !(number > 0)) {
        fail("write a band's end with its unit, as in 500nm, 6563A, 2.2um, 1.4GHz or 2keV, and not '{}'",
             shortened(text));
    }
    const auto [metres, isInverse] = unit->second;
    return BandEnd{isInverse ? metres / number : metres * number, isInverse};
}

double readMjd(std::string_view text, bool isLast) {
    // The years from 1 to 9999, which ISO 8601 can write. A Julian date that is taken for a modified one fits in too,
    // so those of our own centuries are refused.
    constexpr Interval plausible{-678'575, 2'000'000};
    if (equalIgnoringCase(text, "any")) {
        return isLast ? endless : -endless;
    }
    const QString written = QString::fromStdString(std::string(trimmed(text))).replace(' ', 'T');
    std::optional<double> mjd = numberIn<double>(text);
    if (QDateTime time = QDateTime::fromString(written, Qt::ISODateWithMs); !mjd && time.isValid()) {
        if (time.timeSpec() == Qt::LocalTime) {
            time = QDateTime::fromString(written + (written.contains('T') ? "Z"
                                                    : isLast              ? "T23:59:59.999Z"
                                                                          : "T00:00Z"),
                                         Qt::ISODateWithMs);
        }
        mjd = mjdOf1970 + static_cast<double>(time.toMSecsSinceEpoch()) / millisecondsPerDay;
    }
    if (!mjd || !(*mjd >= plausible.low && *mjd <= plausible.high)) {
        fail("write a time as 2019-05-31, as 2019-05-31T22:30:00 or as an MJD, and not '{}'", shortened(text));
    }
    return *mjd;
}

} // namespace

Interval readBand(std::string_view from, std::string_view to) {
    const std::optional<BandEnd> first = readBandEnd(from);
    const std::optional<BandEnd> last = readBandEnd(to);
    if (first && last) {
        return {std::min(first->metres, last->metres), std::max(first->metres, last->metres)};
    }
    const std::optional<BandEnd> only = first ? first : last;
    return !only                                  ? Interval{-endless, endless}
           : first.has_value() == only->isInverse ? Interval{-endless, only->metres}
                                                  : Interval{only->metres, endless};
}

Interval readPeriod(std::string_view from, std::string_view to) {
    const Interval period{readMjd(from, false), readMjd(to, true)};
    if (period.low > period.high) {
        fail("the time from {} to {} ends before it starts", from, to);
    }
    return period;
}

std::string timeOfMjd(double mjd) {
    return QDateTime::fromMSecsSinceEpoch(std::llround((mjd - mjdOf1970) * millisecondsPerDay), Qt::UTC)
        .toString("yyyy-MM-ddTHH:mm:ss.zzz")
        .toStdString();
}

} // namespace milliard::remote
