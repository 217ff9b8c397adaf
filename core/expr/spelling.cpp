#include "core/expr/spelling.h"

#include "core/base/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace milliard {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t index = 1; index < row.size(); ++index) {
            // A change costs as much as a removal and an insertion, so that names with letters in common win.
            const std::size_t changed = diagonal + (letter == b[index - 1] ? 0 : 2);
            diagonal = row[index];
            row[index] = std::min({changed, row[index] + 1, row[index - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

double unlikeness(std::string_view a, std::string_view b) {
    constexpr std::size_t compared = 64;
    const std::string first = lowered(a.substr(0, compared));
    const std::string second = lowered(b.substr(0, compared));
    return static_cast<double>(editDistance(first, second)) / static_cast<double>(first.size() + second.size() + 1);
}

const std::string& nearestSpelling(std::string_view typed, std::span<const std::string> candidates) {
    return *std::ranges::min_element(candidates, {},
                                     [&](const std::string& candidate) { return unlikeness(typed, candidate); });
}

} // namespace milliard
