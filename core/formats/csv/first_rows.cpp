#include "core/formats/csv/first_rows.h"

#include "core/base/error.h"
#include "core/formats/csv/cell_kind.h"

#include <map>

namespace milliard::csv {
namespace {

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
bool isCutByBlanks(std::span<const Row> rows) {
    rows = rows.subspan(countTitleRows(rows));
    if (rows.empty() || rows.front().cells.size() < 2) {
        return false;
    }
    const auto [width, agreeing] = usualWidth(rows);
    const std::vector<Cell>& names = rows.front().cells;
    const bool isAligned =
        std::string_view(names[0].text.end(), names[1].text.begin()).find("  ") != std::string_view::npos;
    const bool hasNumbers = std::ranges::any_of(rows, [](const Row& row) { return row.numbers() > 0; });
    const bool isRagged = names.size() != width || 2 * agreeing <= rows.size();
    // Rows with several numbers are a table even if they are ragged, for which an error is the right answer.
    return isRagged ? names.size() > 2 && rows.back().numbers() >= 2 : hasNumbers || isAligned;
}

/// What the cells at `place` of those rows that have one could be.
CellKind kindBelow(std::span<const Row> rows, std::size_t place) {
    CellKind kind;
    for (const Row& row : rows) {
        if (place < row.cells.size()) {
            const std::string_view text = row.cells[place].value();
            kind.add(looksLikeNumber(text) ? CellKind{.marks = CellKind::Real} : kindOf(text));
        }
    }
    return kind;
}

} // namespace

std::size_t Row::numbers() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [](const Cell& cell) { return !cell.isQuoted && looksLikeNumber(cell.text); }));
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
    const bool isOpen = 2 * agreeing < spaced.size() || (best == '\t' && agreeing + 1 < usualWidth(spaced).second);
    return isOpen && isCutByBlanks(spaced) ? ' ' : best;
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
            const bool areNames = row.numbers() == 0 && !isRuler(row) && below[0].cells.size() == width &&
                                  std::ranges::any_of(below, [](const Row& next) {
                                      return std::ranges::any_of(next.cells, looksLikeNumber, &Cell::value);
                                  });
            return areNames ? count : 0;
        }
    }
    return 0;
}

bool isRuler(const Row& row) {
    const auto isDashes = [](const Cell& cell) {
        return !cell.isQuoted && cell.text.find_first_not_of("-=+:") == std::string_view::npos;
    };
    return std::ranges::all_of(row.cells, isDashes) &&
           std::ranges::any_of(row.cells, [&](const Cell& cell) { return cell.text.size() >= 3 || row.filled() > 1; });
}

bool startsWithUnits(std::span<const Row> rows) {
    if (rows.size() < 2 || isRuler(rows[0])) {
        return false;
    }
    if (isRuler(rows[1])) {
        return rows[0].numbers() == 0;
    }
    int signs = 0;
    for (std::size_t place = 0; place < rows[0].cells.size(); ++place) {
        const std::string_view text = rows[0].cells[place].value();
        if (looksLikeNumber(text)) {
            return false;
        }
        if (kindOf(text).has(CellKind::Word) && kindBelow(rows.subspan(1), place).isNumeric()) {
            signs += text.find_first_of("[(") == 0 ? 2 : 1;
        }
    }
    return signs >= 2;
}

bool startsWithData(std::span<const Row> rows) {
    // A word above numbers is a name. So are whole numbers after a word, such as years.
    const std::vector<Cell>& cells = rows[0].cells;
    const bool startsWithNumber = !cells[0].isQuoted && looksLikeNumber(cells[0].text);
    bool hasFraction = false;
    for (std::size_t place = 0; place < cells.size(); ++place) {
        const Cell& cell = cells[place];
        const bool isNumber = !cell.isQuoted && looksLikeNumber(cell.text);
        const bool isWord = !isNumber && (cell.isQuoted || kindOf(cell.text).has(CellKind::Word));
        if (isWord && (rows.size() == 1 || !kindBelow(rows.subspan(1), place).has(CellKind::Word))) {
            return false;
        }
        hasFraction = hasFraction || (isNumber && cell.text.find_first_of(".,") != std::string_view::npos);
    }
    return startsWithNumber || hasFraction;
}

} // namespace milliard::csv
