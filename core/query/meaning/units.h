#pragma once

#include <string_view>

namespace milliard::adql {

/// How many of `to` make one of `from`, for units such as "mas/yr", "km.s**-1" and "km s-1". Throws Error.
double conversionFactor(std::string_view from, std::string_view to);

} // namespace milliard::adql
