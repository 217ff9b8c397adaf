#include "core/formats/csv/first_rows.h"

#include "core/base/error.h"
#include "core/formats/csv/cell_kind.h"
#include "core/formats/csv/spellings.h"
#include "core/sky/sexagesimal.h"

#include <array>
#include <map>

namespace milliard::csv {
namespace {

bool looksLikeValue(std::string_view text) {
    const bool isAngle = text.find(':') != std::string_view::npos && parseSexagesimal(text);
    return isAngle || looksLikeNumber(text) || (kindOf(text).has(CellKind::Word) && kindOf(text).fits(DataType::Time));
}

bool isWord(std::string_view text) {
    return kindOf(text).has(CellKind::Word) && !looksLikeValue(text);
}

/// The number of cells that most rows have, and how many do. Of two that are as common, the later.
std::pair<std::size_t, std::size_t> usualWidth(std::span<const Row> rows) {
    std::map<std::size_t, std::size_t> counts;
    std::pair<std::size_t, std::size_t> best;
    for (const Row& row : rows) {
        if (const std::size_t count = ++counts[row.cells.size()]; count >= best.second) {
            best = {row.cells.size(), count};
        }
    }
    return best;
}

/// A quote in an unquoted cell suggests that the cuts are in the wrong places.
bool hasStrayQuote(const Row& row) {
    return std::ranges::any_of(row.cells, [](const Cell& cell) { return !cell.isQuoted && cell.text.ends_with('"'); });
}

/// How many rows it cuts like most others, and whether the first is among them.
std::tuple<std::size_t, bool, bool> scoreOf(std::span<const Row> rows) {
    const auto [width, agreeing] = usualWidth(rows);
    const bool cutsFirst = !rows.empty() && rows.front().cells.size() > 1;
    if (!cutsFirst && (width < 2 || 2 * agreeing < rows.size())) {
        return {};
    }
    return {width > 1 ? agreeing : 1, cutsFirst, !hasStrayQuote(rows.front())};
}

/// Blanks are as common inside one column's text, so the names must be cut like the rows, and something else must
/// look like a table.
bool isCutByBlanks(std::span<const Row> rows, std::size_t fewestValues) {
    if (lacksNameOfRowNames(rows)) {
        return true;
    }
    rows = rows.subspan(countTitleRows(rows));
    if (rows.empty() || rows.front().cells.size() < 2) {
        return false;
    }
    const auto [width, agreeing] = usualWidth(rows);
    const std::vector<Cell>& names = rows.front().cells;
    const bool isAligned =
        std::string_view(names[0].text.end(), names[1].text.begin()).find("  ") != std::string_view::npos;
    const bool hasValues = std::ranges::any_of(rows, [&](const Row& row) { return row.values() >= fewestValues; });
    const bool isRagged = names.size() != width || 2 * agreeing <= rows.size();
    // Rows with several numbers are a table even if they are ragged, for which an error is the right answer.
    return isRagged ? names.size() > 2 && rows.back().values() >= 2 : hasValues || isAligned;
}

/// What the cells at `place` of those rows that have one could be.
CellKind kindBelow(std::span<const Row> rows, std::size_t place) {
    CellKind kind;
    for (const Row& row : rows) {
        if (place < row.cells.size()) {
            const std::string_view text = row.cells[place].value();
            kind.add(looksLikeValue(text) ? CellKind{.marks = CellKind::Real} : kindOf(text));
        }
    }
    return kind;
}

} // namespace

std::size_t Row::values() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [](const Cell& cell) { return !cell.isQuoted && looksLikeValue(cell.text); }));
}

std::size_t Row::filled() const {
    return static_cast<std::size_t>(std::ranges::count_if(cells, [](const Cell& cell) { return !cell.text.empty(); }));
}

std::vector<Row> firstRows(Text text, Place start, const Dialect& dialect) {
    constexpr std::size_t mostRows = 64;
    std::vector<Row> rows;
    try {
        for (Scanner scanner(text, start, dialect); rows.size() < mostRows && scanner.next();) {
            rows.push_back({{scanner.cells().begin(), scanner.cells().end()}, scanner.rowStart(), scanner.place()});
        }
        return rows;
    } catch (const Error&) {
        return rows;
    }
}

char chooseSeparator(Text text, Place start) {
    char best = ',';
    std::tuple<std::size_t, bool, bool> bestScore;
    // In order of preference: a file with semicolons often has as many commas, but not the reverse.
    for (const char separator : {'\t', ';', ',', '|'}) {
        if (const auto score = scoreOf(firstRows(text, start, {separator})); score > bestScore) {
            best = separator;
            bestScore = score;
        }
    }
    const std::vector<Row> spaced = firstRows(text, start, {' '});
    const std::size_t agreeing = std::get<0>(bestScore);
    const auto endsWithBest = [&](const Row& row) { return row.cells[0].text.ends_with(best); };
    const bool cutsAllRows = usualWidth(spaced).second == spaced.size() && std::ranges::none_of(spaced, endsWithBest);
    const bool isOpen = 2 * agreeing < spaced.size() || (agreeing < spaced.size() && cutsAllRows) ||
                        (best == '\t' && agreeing + 1 < usualWidth(spaced).second);
    // In a file that calls itself CSV, NGC 224 is one name.
    const bool isCsv = text.name.ends_with(".csv") || text.name.ends_with(".csv.gz");
    return isOpen && isCutByBlanks(spaced, isCsv && usualWidth(spaced).first == 2 ? 2 : 1) ? ' ' : best;
}

bool lacksNameOfRowNames(std::span<const Row> rows) {
    return rows.size() > 1 && std::ranges::all_of(rows[0].cells, &Cell::isQuoted) &&
           std::ranges::all_of(rows.subspan(1), [&](const Row& row) {
               return row.cells.size() == rows[0].cells.size() + 1 && row.cells[0].isQuoted &&
                      !row.cells.back().text.empty();
           });
}

bool hasNameAboveValues(std::span<const Row> rows) {
    for (std::size_t place = 0; place < rows[0].cells.size(); ++place) {
        if (isWord(rows[0].cells[place].value()) && kindBelow(rows.subspan(1), place).isNumeric()) {
            return true;
        }
    }
    return false;
}

std::size_t countTitleRows(std::span<const Row> rows) {
    const std::size_t width = usualWidth(rows).first;
    for (std::size_t count = 0; count + 1 < rows.size(); ++count) {
        const Row& row = rows[count];
        // pandas leaves the first name empty, and a sparse row that starts with a number is data.
        const bool isSparse = row.filled() <= std::max<std::size_t>(width / 2, 1) && !row.cells[0].text.empty() &&
                              !looksLikeNumber(row.cells[0].text);
        if (width < 2 || (row.cells.size() == width && !isSparse)) {
            const std::span<const Row> below = rows.subspan(count + 1);
            // Units may lie between the names and the values.
            const bool isAboveValues = std::ranges::any_of(below, [&](const Row& next) {
                const std::array pair{row, next};
                return hasNameAboveValues(pair);
            });
            const bool areNames = row.values() == 0 && !isRuler(row) && below[0].cells.size() == width && isAboveValues;
            return areNames ? count : 0;
        }
    }
    return 0;
}

bool holdsOnlyDashes(const Row& row) {
    return std::ranges::all_of(row.cells, [](const Cell& cell) {
        return !cell.isQuoted && cell.text.find_first_not_of("-=+:") == std::string_view::npos;
    });
}

bool isRuler(const Row& row) {
    return holdsOnlyDashes(row) &&
           std::ranges::any_of(row.cells, [](const Cell& cell) { return cell.text.size() >= 3; });
}

bool startsWithUnits(std::span<const Row> rows) {
    if (rows.size() < 2 || isRuler(rows[0])) {
        return false;
    }
    if (isRuler(rows[1])) {
        return rows[0].values() == 0;
    }
    int signs = 0;
    for (std::size_t place = 0; place < rows[0].cells.size(); ++place) {
        const std::string_view text = rows[0].cells[place].value();
        // A limit or a doubtful value, such as <0.1 or 12.3:, is no unit.
        const std::string_view bare = text.substr(std::min(text.find_first_not_of("<>~=([ "), text.size()));
        if (looksLikeValue(text) || looksLikeNumber(bare.substr(0, bare.find_last_not_of(":?*)] ") + 1))) {
            return false;
        }
        if (kindOf(text).has(CellKind::Word) && kindBelow(rows.subspan(1), place).isNumeric()) {
            signs += text.find_first_of("[(") == 0 ? 2 : 1;
        }
    }
    return signs >= 2;
}

bool startsWithData(std::span<const Row> rows) {
    constexpr std::string_view usualNames[]{"name",   "id",    "object", "source", "star",
                                            "target", "label", "index",  "band"};
    const std::vector<Cell>& cells = rows[0].cells;
    std::vector<std::int64_t> wholes;
    bool hasValue = false;
    bool hasFractionsBelow = false;
    for (std::size_t place = 0; place < cells.size(); ++place) {
        const std::string_view text = cells[place].value();
        const CellKind below = kindBelow(rows.subspan(1), place);
        const bool hasNext = rows.size() > 1 && place < rows[1].cells.size();
        const bool isQuotedAlone = cells[place].isQuoted && !(hasNext && rows[1].cells[place].isQuoted);
        if ((isQuotedAlone && !below.has(CellKind::Word)) || std::ranges::count(usualNames, lowered(text)) > 0 ||
            (isWord(text) && !below.has(CellKind::Word))) {
            return false;
        }
        hasValue = hasValue || looksLikeValue(text) || (isWordForNull(text) && below.isNumeric());
        hasFractionsBelow =
            hasFractionsBelow || (hasNext && kindOf(rows[1].cells[place].value()).has(CellKind::DecimalMark));
        if (const std::optional<std::int32_t> whole = numberIn<std::int32_t>(text)) {
            wholes.push_back(*whole);
        }
    }
    // Numbers that count up are names too: pandas's own, or years.
    const bool countsUp = wholes.size() > 1 && wholes.size() + 1 >= cells.size() &&
                          std::ranges::adjacent_find(wholes, [](auto a, auto b) { return b != a + 1; }) == wholes.end();
    return hasValue &&
           !(countsUp && ((wholes[0] == 0 && hasFractionsBelow) || (wholes[0] > 1800 && isWord(cells[0].value()))));
}

} // namespace milliard::csv
