#include "core/document/words.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/document/typed.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace milliard {

Words::Words(std::string line) : m_line(std::move(line)) {
    constexpr std::string_view blanks = " \t\r";
    for (std::size_t start = m_line.find_first_not_of(blanks); start != std::string::npos;
         start = m_line.find_first_not_of(blanks, m_words.back().end)) {
        const std::string_view rest = std::string_view(m_line).substr(start);
        if (rest[0] == '#') {
            break;
        }
        const std::size_t length = rest[0] == ',' ? 1 : findOutsideBrackets(rest, " \t\r,");
        m_words.push_back(rest[0] == '"' ? quotedAt(start)
                                         : Word{std::string(rest.substr(0, length)), false, start, start + length});
    }
}

Words::Word Words::quotedAt(std::size_t start) const {
    Word word{{}, true, start};
    for (std::size_t place = start + 1; place < m_line.size(); ++place) {
        if (m_line[place] == '"') {
            word.end = place + 1;
            return word;
        }
        const bool isEscape =
            m_line[place] == '\\' && std::string_view("\"\\nr").find(m_line[place + 1]) != std::string_view::npos;
        const char character = m_line[place += isEscape ? 1 : 0];
        word.text += isEscape && character == 'n' ? '\n' : isEscape && character == 'r' ? '\r' : character;
    }
    fail("a quotation mark is not closed");
}

bool Words::take(std::string_view keyword) {
    const bool isIt = !atEnd() && !m_words[m_next].isQuoted && equalIgnoringCase(m_words[m_next].text, keyword);
    m_next += isIt ? 1 : 0;
    return isIt;
}

void Words::expect(std::string_view keyword) {
    if (!take(keyword)) {
        const std::string what = fmt::format("'{}'", keyword);
        next(what);
        failAtLast(what);
    }
}

void Words::splitAt(char mark) {
    for (std::size_t place = m_next; place < std::min(m_next + 2, m_words.size()); ++place) {
        const Word word = m_words[place];
        const std::size_t at = word.isQuoted ? std::string::npos : findOutsideBrackets(word.text, {&mark, 1});
        if (at < word.text.size() && (place == m_next || at == 0)) {
            std::vector<Word> parts;
            for (const auto& [from, to] : {std::pair(std::size_t{0}, at), {at, at + 1}, {at + 1, word.text.size()}}) {
                if (to > from) {
                    parts.push_back({word.text.substr(from, to - from), false, word.start + from, word.start + to});
                }
            }
            m_words.insert(m_words.erase(m_words.begin() + static_cast<std::ptrdiff_t>(place)), parts.begin(),
                           parts.end());
            return;
        }
    }
}

std::string Words::next(std::string_view what) {
    if (atEnd()) {
        fail("expected {} at the end of the line", what);
    }
    const Word& word = m_words[m_next++];
    if (!word.isQuoted && word.text.starts_with("“")) {
        fail("write plain quotation marks (\") in place of typeset ones");
    }
    return word.text;
}

std::string Words::rest(std::string_view what) {
    const std::size_t first = m_next;
    std::string word = next(what);
    if (m_words[first].isQuoted) {
        return word;
    }
    m_next = m_words.size();
    return since(first).substr(1);
}

std::vector<std::string> Words::list(std::string_view what) {
    std::vector items{next(what)};
    while (take(",")) {
        items.push_back(next(what));
    }
    return items;
}

double Words::number(std::string_view what) {
    const std::optional<double> value = numberIn<double>(next(what));
    if (!value || !std::isfinite(*value)) {
        failAtLast(what);
    }
    return *value;
}

std::int64_t Words::whole(std::string_view what, std::int64_t least, std::int64_t most) {
    const double value = number(what);
    if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
        failAtLast(fmt::format("{} from {} to {}", what, withCommas(least), withCommas(most)));
    }
    return static_cast<std::int64_t>(value);
}

std::size_t Words::choice(std::span<const std::string_view> names) {
    const std::string what = fmt::format("one of {}", fmt::join(names, ", "));
    const auto found = std::ranges::find(names, lowered(next(what)));
    if (found == names.end()) {
        failAtLast(what);
    }
    return static_cast<std::size_t>(found - names.begin());
}

void Words::finish() const {
    if (!atEnd()) {
        fail("'{}' has no meaning here; an expression or a name with blanks goes in double quotes",
             shortened(m_words[m_next].text));
    }
}

std::string Words::since(std::size_t place) const {
    return place < m_next ? " " + m_line.substr(m_words[place].start, m_words[m_next - 1].end - m_words[place].start)
                          : "";
}

void Words::failAtLast(std::string_view what) const {
    fail("expected {}, and not '{}'", what, shortened(m_words[m_next - 1].text));
}

} // namespace milliard
