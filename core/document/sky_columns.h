#pragma once

#include "core/engine/derivation.h"
#include "core/expr/scope.h"
#include "core/sky/frames.h"
#include "core/sky/sphere.h"

namespace milliard {

/// The size of a unit of angle, such as "mas" or "rad"; nothing for any other unit.
std::optional<double> arcsecIn(std::string_view unit);
/// For a column that is known to be an angle, so that its hours are no time.
std::optional<double> arcsecInAngle(std::string_view unit);

/// In arcsec, from text such as "1.5arcsec", "2 arcmin" or "0.5deg". Throws Error, also for a number without a unit.
double readAngle(std::string_view text, std::string_view what);
/// The same, up to half a turn.
double readRadius(std::string_view text);

/// The expression, or its multiple in degrees if its column has another unit of angle.
Expression inDegrees(const Scope& scope, const Expression& angle);

/// As they are, unless both are columns in FK4 of 1950: then in ICRS, and in degrees.
SkyColumns inIcrs(const Scope& scope, const SkyColumns& position);

/// The frame that a longitude seems to belong to.
SkyFrame frameOf(const Scope& scope, const Expression& longitude);

struct TypedPosition {
    SkyPosition position;
    /// It is sexagesimal, and so right ascension and declination.
    bool isEquatorial = false;
};

/// From text such as "56.75, 24.12", "03:47:00 +24:07" or "03 47 00 +24 07 00". Throws Error.
TypedPosition readPosition(std::string_view text);

/// Where a table's rows are on the sky, as the user has typed it. Any part may be empty.
struct SkyTexts {
    /// Longitude and latitude.
    std::vector<std::string> position;
    std::string error;
    /// Proper motions eastward and northward, and the years to move by.
    std::vector<std::string> motion;
};

/// The table, with a column for each definition too, so that they can play roles.
TableInfo withDefinitions(const Scope& scope);

/// The names or expressions that give right ascension and declination; empty if the table seems to have none,
/// or only in a frame that cannot be converted.
std::vector<std::string> usualPosition(const Scope& scope);

/// Resolved, with the columns' own units turned into degrees and arcsec, and FK4 into ICRS. Throws Error.
SkySide readSkySide(Extract from, const Scope& scope, const SkyTexts& texts);

/// The same match with one side moved too far for any true pair to remain. Its one column is the separation.
Matching shiftedCopy(Matching matching);

} // namespace milliard
