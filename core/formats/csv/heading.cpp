#include "core/formats/csv/heading.h"

#include "core/base/error.h"
#include "core/formats/csv/cell_kind.h"
#include "core/formats/csv/cell_text.h"

#include <QByteArrayView>

namespace milliard::csv {
namespace {

/// In order of preference: a file with semicolons often has as many commas, but not the reverse.
constexpr std::string_view separators = "\t;,|";

/// The first rows, as far as they can be cut at one separator.
struct Sample {
    std::vector<std::size_t> widths;
    /// A quote in an unquoted cell of the first row suggests that the cuts are in the wrong places.
    bool hasStrayQuotes = false;
};

Sample sampleRows(const MappedFile& file, Place start, char separator) {
    constexpr std::size_t sampledRows = 32;
    const auto hasStrayQuote = [](const Cell& cell) {
        return !cell.isQuoted && std::ranges::count(cell.text, '"') > 0;
    };
    Sample sample;
    Scanner scanner(file.bytes(), start, separator, file.name());
    try {
        while (sample.widths.size() < sampledRows && scanner.next()) {
            if (sample.widths.empty()) {
                sample.hasStrayQuotes = std::ranges::any_of(scanner.cells(), hasStrayQuote);
            }
            sample.widths.push_back(scanner.cells().size());
        }
        return sample;
    } catch (const Error&) {
        return sample;
    }
}

/// The separator that cuts the first row, and most others into as many cells. If none cuts the first row, one that
/// cuts most others, which then lie under a title.
char chooseSeparator(const MappedFile& file, Place start) {
    char best = ',';
    std::tuple<bool, bool, std::size_t> bestScore;
    for (const char separator : separators) {
        const auto [widths, hasStrayQuotes] = sampleRows(file, start, separator);
        if (widths.empty()) {
            continue;
        }
        const bool cutsFirstRow = widths.front() > 1;
        const std::size_t width = cutsFirstRow ? widths.front() : widths.back();
        const auto agreeing = static_cast<std::size_t>(std::ranges::count(widths, width));
        const std::tuple score(cutsFirstRow, !hasStrayQuotes, agreeing);
        if (width > 1 && (cutsFirstRow || 2 * agreeing >= widths.size()) && score > bestScore) {
            best = separator;
            bestScore = score;
        }
    }
    return best;
}

std::size_t countNumbers(std::span<const Cell> cells) {
    return static_cast<std::size_t>(std::ranges::count_if(
        cells, [](const Cell& cell) { return !cell.isQuoted && kindOf(cell.text, true).isNumber(); }));
}

std::vector<std::string> textsOf(std::span<const Cell> cells) {
    std::vector<std::string> texts;
    std::string scratch;
    for (const Cell& cell : cells) {
        texts.emplace_back(textOf(cell, scratch));
    }
    return texts;
}

/// The names in a comment such as numpy.savetxt's "# ra,dec", if there are `count` of them.
std::optional<std::vector<std::string>> namesInComment(std::string_view comment, char separator, std::size_t count) {
    Scanner scanner(comment, {}, separator, "");
    try {
        const bool fits = scanner.next() && scanner.cells().size() == count && countNumbers(scanner.cells()) == 0;
        return fits ? std::optional(textsOf(scanner.cells())) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool holdsOnlyValues(std::span<const Cell> cells) {
    const auto isValue = [](const Cell& cell) {
        return !cell.isQuoted && !kindOf(cell.text, true).has(CellKind::Word);
    };
    return countNumbers(cells.first(1)) == 1 && std::ranges::all_of(cells, isValue);
}

std::size_t countFilled(std::span<const Cell> cells) {
    return static_cast<std::size_t>(std::ranges::count_if(cells, [](const Cell& cell) { return !cell.text.empty(); }));
}

/// The row of names under a title, if the scanner is at one. A title's rows are mostly empty or have only one cell,
/// and the names are a fuller row without numbers that is followed by one with some.
std::optional<Scanner> namesUnderTitle(Scanner scanner) {
    constexpr int mostTitleRows = 12;
    const auto isSparse = [&] {
        return countFilled(scanner.cells()) <= std::max<std::size_t>(scanner.cells().size() / 2, 1);
    };
    int titleRows = 0;
    for (; isSparse(); ++titleRows) {
        // pandas leaves the first name empty, and a sparse row with numbers is data.
        const bool isTitle = !scanner.cells()[0].text.empty() && countNumbers(scanner.cells()) == 0;
        if (!isTitle || titleRows == mostTitleRows || !scanner.next()) {
            return std::nullopt;
        }
    }
    Scanner body = scanner;
    const bool fits = titleRows > 0 && countNumbers(scanner.cells()) == 0 && body.next() &&
                      body.cells().size() == scanner.cells().size() && countNumbers(body.cells()) > 0;
    return fits ? std::optional(scanner) : std::nullopt;
}

/// Such a file would otherwise open as one column of text.
void refuseColumnsBetweenBlanks(const MappedFile& file, Scanner scanner) {
    const auto isSpaced = [&] {
        return !scanner.cells()[0].isQuoted && std::ranges::count(scanner.cells()[0].text, ' ') > 0;
    };
    if (scanner.cells().size() > 1 || !isSpaced() || !scanner.next() || !isSpaced()) {
        return;
    }
    std::string_view row = scanner.cells()[0].text;
    int numbers = 0;
    while (!row.empty()) {
        const std::string_view word = row.substr(0, row.find(' '));
        numbers += kindOf(word, false).isNumber() ? 1 : 0;
        row.remove_prefix(std::min(word.size() + 1, row.size()));
    }
    if (numbers >= 2) {
        fail("cannot open {}: its columns are separated by blanks, and not by commas, semicolons or tabs", file.name());
    }
}

bool isUtf8(std::string_view text) {
    return QByteArrayView(text.data(), static_cast<qsizetype>(text.size())).isValidUtf8();
}

} // namespace

Heading readHeading(const MappedFile& file) {
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    constexpr std::string_view excelHint = "sep=";
    const std::string_view text = file.bytes();
    Heading heading;
    Place start{text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0};
    if (const std::string_view first = text.substr(start.offset);
        first.starts_with(excelHint) && first.find_first_of(separators) == excelHint.size()) {
        heading.separator = first[excelHint.size()];
        start = {lineStartFrom(text, start.offset + 1), 2};
    } else {
        heading.separator = chooseSeparator(file, start);
    }

    Scanner scanner(text, start, heading.separator, file.name());
    if (!scanner.next()) {
        fail("{} holds no table, only blank lines or comments", file.name());
    }
    if (const std::optional<Scanner> names = namesUnderTitle(scanner)) {
        scanner = *names;
        heading.lineAfterTitle = scanner.rowStart().line;
    }
    refuseColumnsBetweenBlanks(file, scanner);
    const std::span<const Cell> cells = scanner.cells();
    const auto commented = namesInComment(scanner.lastComment(), heading.separator, cells.size());
    if (commented && countNumbers(cells) > 0) {
        heading.names = *commented;
        heading.body = scanner.rowStart();
    } else if (holdsOnlyValues(cells)) {
        heading.names.resize(cells.size());
        heading.hasNames = false;
        heading.body = scanner.rowStart();
    } else {
        heading.names = textsOf(cells);
        heading.body = scanner.place();
    }
    for (const std::string& name : heading.names) {
        checkUtf8(name, scanner.rowStart().line, file);
    }
    return heading;
}

void checkUtf8(std::string_view text, std::int64_t firstLine, const MappedFile& file) {
    if (isUtf8(text)) {
        return;
    }
    std::int64_t line = firstLine;
    for (; !text.empty() && isUtf8(text.substr(0, lineStartFrom(text, 1))); ++line) {
        text.remove_prefix(lineStartFrom(text, 1));
    }
    fail("{}, line {}: the text is not UTF-8; save the file as UTF-8", file.name(), line);
}

} // namespace milliard::csv
