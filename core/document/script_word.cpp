#include "core/document/script_word.h"

#include <fmt/format.h>

namespace milliard {

std::string scriptWord(std::string_view text) {
    std::string word = "\"";
    for (const char character : text) {
        if (character == '"' || character == '\\' || character == '\n' || character == '\r') {
            word += '\\';
        }
        word += character == '\n' ? 'n' : character == '\r' ? 'r' : character;
    }
    return word + '"';
}

std::string scriptList(std::span<const std::string> texts) {
    std::string list;
    for (const std::string& text : texts) {
        list += (list.empty() ? "" : ", ") + scriptWord(text);
    }
    return list;
}

std::string scriptFlag(bool isSet, std::string_view keyword) {
    return isSet ? fmt::format(" {}", keyword) : "";
}

std::string scriptOption(std::string_view keyword, const std::string& text) {
    return text.empty() ? "" : fmt::format(" {} {}", keyword, scriptWord(text));
}

std::string scriptOption(std::string_view keyword, const std::optional<Expression>& expression) {
    return scriptOption(keyword, expression ? expression->text() : "");
}

} // namespace milliard
