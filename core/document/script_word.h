#pragma once

#include "core/expr/expression.h"

#include <optional>
#include <span>
#include <string>

namespace milliard {

// The pieces that a script's line is written from.

/// In double quotes, so that it is one word and no keyword.
std::string scriptWord(std::string_view text);
std::string scriptList(std::span<const std::string> texts);

// These start with a blank, or are empty.
std::string scriptFlag(bool isSet, std::string_view keyword);
std::string scriptOption(std::string_view keyword, const std::string& text);
std::string scriptOption(std::string_view keyword, const std::optional<Expression>& expression);

} // namespace milliard
