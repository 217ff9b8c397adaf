#include "core/document/typed.h"

#include "core/base/text.h"

#include <algorithm>

namespace milliard {

Statistic readStatistic(const Scope& scope, std::string_view text) {
    return within(text, [&] {
        Statistic statistic = Statistic::parse(text);
        for (Expression& argument : statistic.arguments) {
            argument = scope.respell(argument);
        }
        return statistic;
    });
}

JoinKey readJoinKey(const Scope& left, const Scope& right, std::string_view text) {
    const std::size_t equals =
        std::ranges::count(left.names(), text) > 0 ? text.size() : findOutsideBrackets(text, "=");
    return {left.resolve(readTyped(left, text.substr(0, equals))),
            right.resolve(readTyped(right, equals < text.size() ? text.substr(equals + 1) : text))};
}

std::size_t findOutsideBrackets(std::string_view text, std::string_view marks) {
    int depth = 0;
    for (std::size_t place = 0; place < text.size(); ++place) {
        const char character = text[place];
        if (depth <= 0 && marks.find(character) != std::string_view::npos) {
            return place;
        }
        // Outside brackets, an apostrophe may be a name's own, or stand for minutes of arc.
        if (character == '`' || (depth > 0 && (character == '\'' || character == '"'))) {
            place = std::min(text.find(character, place + 1), text.size());
        }
        depth += character == '(' || character == '[' ? 1 : character == ')' || character == ']' ? -1 : 0;
    }
    return text.size();
}

std::vector<std::string> splitAtCommas(std::string_view text) {
    std::vector<std::string> parts;
    while (!trimmed(text).empty()) {
        const std::size_t comma = findOutsideBrackets(text, ",");
        parts.emplace_back(trimmed(text.substr(0, comma)));
        text.remove_prefix(std::min(comma + 1, text.size()));
    }
    return parts;
}

} // namespace milliard
