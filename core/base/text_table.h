#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace milliard {

using TextTable = std::vector<std::vector<std::string>>;

/// Lines whose columns are padded to line up, for a terminal. `alignment` has a < or > for each column.
std::string alignedText(const TextTable& rows, std::string_view alignment);

} // namespace milliard
