#include "core/remote/search/column_clues.h"

#include "core/base/text.h"

#include <algorithm>

namespace milliard::remote {

const ColumnInfo* ColumnClues::findIn(const TableInfo& table,
                                      const std::function<bool(const ColumnInfo&)>& isEligible) const {
    const auto rankIn = [](const std::vector<std::string_view>& clues, const std::string& text) {
        const auto fits = [&](std::string_view clue) {
            return clue.ends_with('*') ? text.starts_with(clue.substr(0, clue.size() - 1)) : text == clue;
        };
        return std::ranges::find_if(clues, fits) - clues.begin();
    };
    const ColumnInfo* best = nullptr;
    std::pair bestRank(std::ssize(ucds), std::ssize(names));
    for (const ColumnInfo& column : table.columns) {
        const std::pair rank(rankIn(ucds, lowered(column.ucd)), rankIn(names, lowered(column.name)));
        if (rank < bestRank && column.isReadable() && isEligible(column)) {
            best = &column;
            bestRank = rank;
        }
    }
    return best;
}

} // namespace milliard::remote
