#include "core/query/meaning/units.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

namespace milliard::adql {
namespace {

struct KnownUnit {
    std::string_view symbol;
    /// The unit that it is a multiple of.
    std::string_view base;
    double size;
};

constexpr auto knownUnits = std::to_array<KnownUnit>({
    {"deg", "deg", 1},
    {"rad", "deg", 180 / std::numbers::pi},
    {"arcmin", "deg", 1. / 60},
    {"arcsec", "deg", 1. / 3600},
    {"mas", "deg", 1 / 3.6e6},
    {"uas", "deg", 1 / 3.6e9},
    {"s", "s", 1},
    {"min", "s", 60},
    {"h", "s", 3600},
    {"d", "s", 86'400},
    {"yr", "s", 31'557'600},
    {"a", "s", 31'557'600},
    {"m", "m", 1},
    {"Angstrom", "m", 1e-10},
    {"AU", "m", 149'597'870'700},
    {"pc", "m", 149'597'870'700 * 648'000 / std::numbers::pi},
    {"lyr", "m", 9'460'730'472'580'800},
    {"g", "g", 1},
    {"J", "J", 1},
    {"erg", "J", 1e-7},
    {"eV", "J", 1.602176634e-19},
    {"W", "W", 1},
    {"Hz", "Hz", 1},
    {"Jy", "Jy", 1},
    {"K", "K", 1},
    {"mag", "mag", 1},
});

struct Measure {
    double size = 1;
    std::map<std::string, int> powers;
};

/// A symbol that is not known is a base of its own.
std::pair<std::string, double> baseOf(const std::string& symbol) {
    constexpr std::string_view prefixes = "pnumckMGT";
    constexpr std::array factors{1e-12, 1e-9, 1e-6, 1e-3, 1e-2, 1e3, 1e6, 1e9, 1e12};
    if (const auto* plain = std::ranges::find(knownUnits, symbol, &KnownUnit::symbol); plain != knownUnits.end()) {
        return {std::string(plain->base), plain->size};
    }
    const auto* stem = std::ranges::find(knownUnits, symbol.substr(1), &KnownUnit::symbol);
    const std::size_t prefix = prefixes.find(symbol[0]);
    return stem != knownUnits.end() && prefix != std::string_view::npos
               ? std::pair(std::string(stem->base), stem->size * factors.at(prefix))
               : std::pair(symbol, 1.0);
}

Measure measureOf(std::string_view unit) {
    static const QRegularExpression factor(R"(\G\s*([/.*]?)\s*([A-Za-z]+)(?:\*\*|\^)?(?|\(([-+]?\d)\)|([-+]?\d))?\s*)");
    const QString text = QString::fromUtf8(unit);
    Measure measure;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : factor.globalMatch(text)) {
        const int power =
            (match.captured(3).isEmpty() ? 1 : match.captured(3).toInt()) * (match.captured(1) == "/" ? -1 : 1);
        const auto [base, size] = baseOf(match.captured(2).toStdString());
        measure.size *= std::pow(size, power);
        measure.powers[base] += power;
        if (measure.powers[base] == 0) {
            measure.powers.erase(base);
        }
        end = match.capturedEnd();
    }
    if (end != text.size()) {
        fail("cannot read the unit '{}'", shortened(unit));
    }
    return measure;
}

} // namespace

double conversionFactor(std::string_view from, std::string_view to) {
    const Measure source = measureOf(from);
    const Measure goal = measureOf(to);
    if (source.powers != goal.powers) {
        fail("cannot convert '{}' to '{}'", shortened(from), shortened(to));
    }
    return source.size / goal.size;
}

} // namespace milliard::adql
