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

const std::string& nearestSpelling(std::string_view typed, std::span<const std::string> candidates) {
    constexpr std::size_t compared = 64;
    const std::string wanted = lowered(typed.substr(0, compared));
    return *std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
        const std::string offered = lowered(candidate.substr(0, compared));
        return static_cast<double>(editDistance(wanted, offered)) /
               static_cast<double>(wanted.size() + offered.size() + 1);
    });
}

} // namespace milliard
