#include "core/document/sky_columns.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/typed.h"
#include "core/expr/compile.h"
#include "core/formats/other_frames.h"
#include "core/sky/sphere.h"

#include "core/sky/sexagesimal.h"
#include <QRegularExpression>
#include <map>

namespace milliard {
namespace {

/// In `wanted` arcsec, which is also what a column without a unit of angle is taken to count in.
Expression angleColumn(const Scope& scope, const std::string& text, double wanted) {
    const Expression typed = readTyped(scope, text);
    const ColumnInfo column = scope.describe(typed);
    if (!column.isNumeric()) {
        fail("{} holds no numbers, so it cannot be an angle", text);
    }
    // The angle of a proper motion's mas/yr or mas.yr**-1.
    const std::string unit = column.unit.substr(0, column.unit.find_first_of("/. "));
    const double factor = arcsecInAngle(unit).value_or(wanted) / wanted;
    return scope.resolve(factor == 1 ? typed : Expression::call("*", {typed, Expression::literal(factor)}));
}

SkyColumns movedBy(const SkyColumns& position, const Expression& eastward, const Expression& northward,
                   const Expression& years) {
    const std::vector arguments{position.longitude, position.latitude, eastward, northward, years};
    return {Expression::call("moved_ra", arguments), Expression::call("moved_dec", arguments)};
}

} // namespace

std::optional<double> arcsecIn(std::string_view unit) {
    static const std::map<std::string, double> sizes{{"uas", 1e-6},
                                                     {"mas", 1e-3},
                                                     {"arcsec", 1},
                                                     {"\"", 1},
                                                     {"″", 1},
                                                     {"arcmin", 60},
                                                     {"'", 60},
                                                     {"′", 60},
                                                     {"deg", 3600},
                                                     {"degree", 3600},
                                                     {"°", 3600},
                                                     {"hourangle", 15 * 3600},
                                                     {"rad", 3600 / degree},
                                                     {"radian", 3600 / degree}};
    const std::string name = lowered(trimmed(unit));
    const auto found = sizes.find(name.size() > 3 && name.ends_with('s') ? name.substr(0, name.size() - 1) : name);
    return found == sizes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> arcsecInAngle(std::string_view unit) {
    constexpr std::array<std::string_view, 5> hours{"h", "hr", "hrs", "hour", "hours"};
    return arcsecIn(std::ranges::count(hours, lowered(trimmed(unit))) > 0 ? "hourangle" : unit);
}

double readAngle(std::string_view text, std::string_view what) {
    const std::size_t unitStart = text.find_last_of("0123456789.") + 1;
    const std::optional<double> number = numberIn<double>(text.substr(0, unitStart));
    const std::optional<double> unit = arcsecIn(text.substr(unitStart));
    if (!number || !unit) {
        fail("write the {} with its unit, as in 1arcsec, 500mas, 2arcmin or 0.5deg, and not '{}'", what,
             shortened(text));
    }
    return *number * *unit;
}

double readRadius(std::string_view text) {
    const double radius = readAngle(text, "radius");
    if (radius < 0 || radius > halfTurnInArcsec) {
        fail("the radius must be from 0 to 180 degrees");
    }
    return radius;
}

Expression inDegrees(const Scope& scope, const Expression& angle) {
    const double arcsec = arcsecInAngle(scope.describe(angle).unit).value_or(3600);
    return arcsec == 3600 ? angle : Expression::call("*", {angle, Expression::literal(arcsec / 3600)});
}

SkyColumns inIcrs(const Scope& scope, const SkyColumns& position) {
    const auto isOld = [&](const Expression& angle) {
        return angle.kind() == Expression::Kind::Name && otherFrameOf(scope.describe(angle)) == fk4Of1950;
    };
    if (!isOld(position.longitude) || !isOld(position.latitude)) {
        return position;
    }
    const std::vector degrees{inDegrees(scope, position.longitude), inDegrees(scope, position.latitude)};
    return {Expression::call("ra_from_fk4", degrees), Expression::call("dec_from_fk4", degrees)};
}

SkyFrame frameOf(const Scope& scope, const Expression& longitude) {
    if (longitude.isCallOf("*", 2)) {
        return frameOf(scope, longitude.arguments()[0]);
    }
    const ColumnInfo column = scope.describe(longitude);
    const std::string name = lowered(longitude.name());
    if (playsRole(column, Role::GalacticLongitude) || name == "gal_l") {
        return SkyFrame::Galactic;
    }
    return column.ucd.starts_with("pos.ecliptic") || name == "ecl_lon" || name == "elon" ? SkyFrame::Ecliptic
                                                                                         : SkyFrame::Equatorial;
}

TypedPosition readPosition(std::string_view text) {
    static const QRegularExpression gaps(R"([\s,;()]+|(?<=[\d.s])(?=[+-]))",
                                         QRegularExpression::UseUnicodePropertiesOption);
    const QStringList words =
        QString::fromStdString(std::string(text)).replace(u'−', '-').split(gaps, Qt::SkipEmptyParts);
    // The latitude starts at a sign, or else halfway.
    const qsizetype signAt = words.indexOf(QRegularExpression("[+-].*"), 1);
    const qsizetype split = signAt > 0 ? signAt : words.size() % 2 == 0 ? words.size() / 2 : 0;
    const std::string first = words.first(split).join(' ').toStdString();
    const std::string second = words.sliced(split).join(' ').toStdString();
    const auto decimal = [](const std::string& angle) {
        return numberIn<double>(QString::fromStdString(angle).remove(QRegularExpression("(°|d|deg)$")).toStdString());
    };

    const bool isDecimal = decimal(first).has_value();
    const bool isHours = !isDecimal && first.find('d') == std::string::npos && first.find("°") == std::string::npos;
    const TypedPosition typed{
        {(isDecimal ? decimal(first) : parseSexagesimal(first)).value_or(NAN) * (isHours ? 15 : 1),
         decimal(second).value_or(parseSexagesimal(second).value_or(NAN))},
        isHours};
    if (!isOnSky(typed.position) || std::abs(typed.position.longitude) > 360) {
        fail("'{}' is no position on the sky; write one as 56.75 24.12, or as 03:47:00 +24:07:00", shortened(text));
    }
    return typed;
}

TableInfo withDefinitions(const Scope& scope) {
    TableInfo all = scope.table();
    const std::vector<std::string> names = scope.names();
    for (const std::string& name : std::span(names).subspan(all.columns.size())) {
        all.columns.push_back(scope.describe(Expression::named(name)));
    }
    return all;
}

std::vector<std::string> usualPosition(const Scope& scope) {
    const TableInfo all = withDefinitions(scope);
    const auto namesFor = [&](Role longitude, Role latitude) {
        const ColumnInfo* first = findColumn(all, longitude);
        const ColumnInfo* second = findColumn(all, latitude);
        if (first == nullptr || second == nullptr) {
            return std::vector<std::string>();
        }
        const std::string frame = otherFrameOf(*first);
        return frame == otherFrameOf(*second) && (frame.empty() || frame == fk4Of1950)
                   ? std::vector{quotedName(first->name), quotedName(second->name)}
                   : std::vector<std::string>();
    };
    std::vector<std::string> found = namesFor(Role::RightAscension, Role::Declination);
    if (const auto galactic = namesFor(Role::GalacticLongitude, Role::GalacticLatitude);
        found.empty() && !galactic.empty()) {
        const std::string arguments = fmt::format("({}, {})", angleColumn(scope, galactic[0], 3600).text(),
                                                  angleColumn(scope, galactic[1], 3600).text());
        found = {"ra_from_gal" + arguments, "dec_from_gal" + arguments};
    }
    return found;
}

SkySide readSkySide(Extract from, const Scope& scope, const SkyTexts& texts) {
    const std::vector<std::string> position = texts.position.empty() ? usualPosition(scope) : texts.position;
    if (position.empty()) {
        const TableInfo all = withDefinitions(scope);
        if (const ColumnInfo* old = findColumn(all, Role::RightAscension);
            old != nullptr && !otherFrameOf(*old).empty()) {
            fail("the table {} has positions only in {}; name their columns to take them as they are",
                 scope.table().name, otherFrameOf(*old));
        }
        fail("the table {} has no columns that look like right ascension and declination; name them",
             scope.table().name);
    }
    if (position.size() != 2) {
        fail("a position is two columns or expressions, as in ra,dec");
    }
    SkySide side{std::move(from), {angleColumn(scope, position[0], 3600), angleColumn(scope, position[1], 3600)}};
    const SkyColumns typed{readTyped(scope, position[0]), readTyped(scope, position[1])};
    if (const SkyColumns icrs = inIcrs(scope, typed); icrs.longitude != typed.longitude) {
        side.position = {scope.resolve(icrs.longitude), scope.resolve(icrs.latitude)};
    }
    if (!texts.error.empty()) {
        side.error = angleColumn(scope, texts.error, 1);
    }
    if (texts.motion.size() == 3) {
        side.position =
            movedBy(side.position, angleColumn(scope, texts.motion[0], 1e-3), angleColumn(scope, texts.motion[1], 1e-3),
                    scope.resolve(readTyped(scope, texts.motion[2])));
    } else if (!texts.motion.empty()) {
        fail("a motion is two proper motions and the years to move by, as in pmra,pmdec,-16");
    }
    return side;
}

Matching shiftedCopy(Matching matching) {
    const double arcsec =
        matching.radius < halfTurnInArcsec ? std::clamp(10 * matching.radius, 60.0, 60 * 3600.0) : 300;
    // The larger table keeps its index.
    SkySide& side =
        matching.left.from.table->info().rows < matching.right.from.table->info().rows ? matching.left : matching.right;
    side.position =
        movedBy(side.position, Expression::literal(0.0), Expression::literal(1000 * arcsec), Expression::literal(1.0));
    matching.left.from.columns.clear();
    matching.right.from.columns.clear();
    matching.keep = Keep::Inner;
    return matching;
}

} // namespace milliard
