#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace milliard {

/// In the unit of its first field, from text such as `-00:30:15.2`, `+49 21.4`, `12h30m` or `41°16′09″`.
std::optional<double> parseSexagesimal(std::string_view text);

/// "+11:00:00.0", with up to 9 `decimals` of seconds. The angle must be finite and below 1e5 degrees.
std::string degreesText(double degrees, int decimals);
/// "23:59:59.99", within one turn.
std::string hoursText(double degrees, int decimals);

} // namespace milliard
