#pragma once

#include <optional>
#include <string_view>

namespace milliard {

/// In the unit of its first field, from text such as `-00:30:15.2`, `+49 21.4`, `12h30m` or `41°16′09″`.
std::optional<double> parseSexagesimal(std::string_view text);

} // namespace milliard
