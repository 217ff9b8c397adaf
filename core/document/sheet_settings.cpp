#include "core/document/sheet_settings.h"

#include "core/document/script_word.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace milliard {

std::string ColumnLook::script() const {
    return (style == Style::Plain ? " plain"
                                  : fmt::format(" {} {}", styleNames.at(static_cast<std::size_t>(style)), digits)) +
           scriptFlag(isInRadians, "radians") + scriptOption("error", error) + scriptOption("upper-limit", upperLimit);
}

std::vector<std::string> SheetSettings::arranged(std::vector<std::string> names) const {
    std::map<std::string_view, std::size_t> places;
    for (const std::string& name : first) {
        places.emplace(name, places.size());
    }
    std::ranges::stable_sort(
        names, {}, [&](const std::string& name) { return places.contains(name) ? places[name] : places.size(); });
    return names;
}

void SheetSettings::arrange(const std::vector<std::string>& wanted, const std::vector<std::string>& natural) {
    first = wanted;
    for (auto name = natural.rbegin(); name != natural.rend() && !first.empty(); ++name) {
        if (*name == first.back()) {
            first.pop_back();
        }
    }
}

std::string SheetSettings::script() const {
    return (first.empty() ? "" : " first " + scriptList(first)) +
           (hidden.empty() ? "" : " hide " + scriptList(hidden)) +
           (frozen > 0 ? fmt::format(" freeze {}", frozen) : "") +
           (order ? " by " + scriptWord(order->expression.text()) + scriptFlag(order->isDescending, "descending")
                  : "") +
           scriptFlag(showsSelectedOnly, "selected");
}

} // namespace milliard
