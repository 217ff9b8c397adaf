#include "core/document/sky_columns.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/typed.h"
#include "core/expr/compile.h"
#include "core/sky/sphere.h"

#include <map>

namespace milliard {
namespace {

/// In `wanted` arcsec, which is also what a column without a unit of angle is taken to count in.
Expression readAngle(const Scope& scope, const std::string& text, double wanted) {
    const Expression typed = readTyped(scope, text);
    const ColumnInfo column = scope.describe(typed);
    if (!column.isNumeric()) {
        fail("{} holds no numbers, so it cannot be an angle", text);
    }
    // The angle of a proper motion's mas/yr or mas.yr**-1.
    const std::string unit = column.unit.substr(0, column.unit.find_first_of("/. "));
    const double factor = arcsecIn(unit).value_or(wanted) / wanted;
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

double readRadius(std::string_view text) {
    const std::size_t unitStart = text.find_last_of("0123456789.") + 1;
    const std::optional<double> number = numberIn<double>(text.substr(0, unitStart));
    const std::optional<double> unit = arcsecIn(text.substr(unitStart));
    if (!number || !unit) {
        fail("write the radius with its unit, as in 1arcsec, 500mas, 2arcmin or 0.5deg, and not '{}'", shortened(text));
    }
    if (*number < 0 || *number * *unit > halfTurnInArcsec) {
        fail("the radius must be from 0 to 180 degrees");
    }
    return *number * *unit;
}

std::vector<std::string> usualPosition(const Scope& scope) {
    TableInfo all = scope.table();
    const std::vector<std::string> names = scope.names();
    for (const std::string& name : std::span(names).subspan(all.columns.size())) {
        all.columns.push_back(scope.describe(Expression::named(name)));
    }
    const auto namesFor = [&](Role longitude, Role latitude) {
        const ColumnInfo* first = findColumn(all, longitude);
        const ColumnInfo* second = findColumn(all, latitude);
        return first != nullptr && second != nullptr ? std::vector{quotedName(first->name), quotedName(second->name)}
                                                     : std::vector<std::string>();
    };
    std::vector<std::string> found = namesFor(Role::RightAscension, Role::Declination);
    if (const auto galactic = namesFor(Role::GalacticLongitude, Role::GalacticLatitude);
        found.empty() && !galactic.empty()) {
        const std::string arguments = fmt::format("({}, {})", readAngle(scope, galactic[0], 3600).text(),
                                                  readAngle(scope, galactic[1], 3600).text());
        found = {"ra_from_gal" + arguments, "dec_from_gal" + arguments};
    }
    return found;
}

SkySide readSkySide(Extract from, const Scope& scope, const SkyTexts& texts) {
    const std::vector<std::string> position = texts.position.empty() ? usualPosition(scope) : texts.position;
    if (position.empty()) {
        fail("the table {} has no columns that look like right ascension and declination; name them",
             scope.table().name);
    }
    if (position.size() != 2) {
        fail("a position is two columns or expressions, as in ra,dec");
    }
    SkySide side{std::move(from), {readAngle(scope, position[0], 3600), readAngle(scope, position[1], 3600)}};
    if (!texts.error.empty()) {
        side.error = readAngle(scope, texts.error, 1);
    }
    if (texts.motion.size() == 3) {
        side.position =
            movedBy(side.position, readAngle(scope, texts.motion[0], 1e-3), readAngle(scope, texts.motion[1], 1e-3),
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
