#include "core/insight/check/coordinates.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"

#include <cmath>

namespace milliard::checking {
namespace {

/// Empty if it is none.
std::string_view coordinateNoun(const ColumnInfo& column) {
    const std::string ucd = lowered(column.ucd);
    const std::string name = lowered(column.name);
    const std::string word = ucd.substr(0, ucd.find(';'));
    if (ucd.find("stat.error") != std::string::npos || ucd.find("arith.") != std::string::npos ||
        ucd.find("pos.pm") != std::string::npos || ucd.ends_with("_off")) {
        return {};
    }
    const std::optional<Role> role = coordinateRole(column);
    if (role == Role::RightAscension || role == Role::Declination) {
        return role == Role::Declination ? "declination" : "right ascension";
    }
    const auto isOther = [&](const std::string& axis) {
        return (word.starts_with("pos.") && word.ends_with("." + axis)) || name == "ecl_" + axis || name == "e" + axis;
    };
    return role == Role::GalacticLongitude || isOther("lon")  ? "longitude"
           : role == Role::GalacticLatitude || isOther("lat") ? "latitude"
                                                              : "";
}

} // namespace

std::optional<CoordinateRange> CoordinateRange::of(const ColumnInfo& column, const TableInfo& table) {
    const std::string_view noun = coordinateNoun(column);
    // Gaia's archive has written its degrees so.
    const std::string unit = column.unit.empty() || column.unit == "Angle[deg]" ? "deg" : column.unit;
    const std::optional<double> arcsec = arcsecInAngle(unit);
    if (noun.empty() || !arcsec || !(isFloat(column.type) || isInteger(column.type))) {
        return std::nullopt;
    }
    const bool isLatitude = noun == "declination" || noun == "latitude";
    const bool isGuess =
        column.ucd.empty() && column.unit.empty() && column.name.size() <= 2 && !equalIgnoringCase(column.name, "ra");
    const Role partner = noun == "declination" ? Role::RightAscension
                         : isLatitude          ? Role::GalacticLongitude
                                               : Role::GalacticLatitude;
    if (isGuess && findColumn(table, partner) == nullptr) {
        return std::nullopt;
    }
    // Rounded up, so that a pole in radians passes also if it was once a float32.
    const auto inUnit = [&](double degrees) { return std::ceil(degrees * 3600 / *arcsec * 1e6) / 1e6; };
    const Interval range{-inUnit(isLatitude ? 90 : 180), inUnit(isLatitude ? 90 : 360)};
    return CoordinateRange{range, fmt::format("a {} outside {} to {} {}", noun, range.low, range.high, unit), isGuess};
}

Expression CoordinateRange::isOutside(const std::string& column) const {
    return Expression::call("or",
                            {Expression::call("<", {Expression::named(column), Expression::literal(range.low)}),
                             Expression::call(">", {Expression::named(column), Expression::literal(range.high)})});
}

} // namespace milliard::checking
