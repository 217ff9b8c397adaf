#include "core/base/text_table.h"

#include "core/base/utf8.h"

#include <fmt/format.h>

#include <algorithm>

namespace milliard {
namespace {

/// A file's own text must not move the cursor or change the terminal's colours.
std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; }, ' ');
    return text;
}

} // namespace

std::string alignedText(const TextTable& rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], characterCount(row[column]));
        }
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += fmt::format(fmt::runtime(alignment[column] == '<' ? "{:<{}}  " : "{:>{}}  "),
                                printable(row[column]), widths[column]);
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

} // namespace milliard
