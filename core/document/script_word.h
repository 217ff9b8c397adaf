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

/// The word for a value of an enumeration, as Words::choice reads it.
template <class Choice>
std::string_view scriptName(std::span<const std::string_view> names, Choice choice) {
    return names[static_cast<std::size_t>(choice)];
}

} // namespace milliard
