#pragma once

#include "core/geometry/point.h"

#include <string>

// The wavelengths and times that a search is limited to. An end that is "any" is infinite. They throw Error.
namespace milliard::remote {

/// The wavelengths of 1 Hz and of 1 eV.
inline constexpr double metresOfHertz = 299'792'458;
inline constexpr double metresOfElectronVolt = 1.239'841'984'332e-6;

/// In metres, from wavelengths, frequencies or energies with their units, such as "500nm" or "1.4GHz".
Interval readBand(std::string_view from, std::string_view to);

/// As MJD, from such numbers or from dates in ISO 8601. A last date without a time lasts to its day's end.
Interval readPeriod(std::string_view from, std::string_view to);

/// In ISO 8601 and UTC, to the millisecond.
std::string timeOfMjd(double mjd);

} // namespace milliard::remote
