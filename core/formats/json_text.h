#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

// For JSON that other programs and people may have written. None of these throws.

namespace milliard {

/// Null if the text is no JSON, or is nested too deeply for functions that recurse.
nlohmann::json parsedJson(std::string_view text);

/// Null unless `json` is an object with that key.
const nlohmann::json& memberOf(const nlohmann::json& json, std::string_view key);
/// Empty unless that member is a string.
std::string textMemberOf(const nlohmann::json& json, std::string_view key);

/// With sorted keys, and without an `indent` on one line. Bytes that are no UTF-8 become U+FFFD.
std::string jsonText(const nlohmann::json& json, int indent = -1);

} // namespace milliard
