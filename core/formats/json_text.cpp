#include "core/formats/json_text.h"

#include <algorithm>

namespace milliard {
namespace {

bool isNestedWithin(const nlohmann::json& json, int levels) {
    return !json.is_structured() ||
           (levels > 0 && std::all_of(json.begin(), json.end(), [levels](const nlohmann::json& part) {
                return isNestedWithin(part, levels - 1);
            }));
}

} // namespace

nlohmann::json parsedJson(std::string_view text) {
    constexpr int mostLevels = 1024;
    nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
    if (json.is_discarded() || !isNestedWithin(json, mostLevels)) {
        return nullptr;
    }
    return json;
}

const nlohmann::json& memberOf(const nlohmann::json& json, std::string_view key) {
    static const nlohmann::json null;
    const auto found = json.find(key);
    return found != json.end() ? *found : null;
}

std::string textMemberOf(const nlohmann::json& json, std::string_view key) {
    const nlohmann::json& member = memberOf(json, key);
    return member.is_string() ? member.get<std::string>() : "";
}

std::string jsonText(const nlohmann::json& json, int indent) {
    return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace milliard
