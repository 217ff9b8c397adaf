#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace milliard {

/// The words of one line, read from left to right. `what` names the word that is due, for the Error that says so.
class Words {
public:
    explicit Words(std::string line);

    bool atEnd() const { return m_next == m_words.size(); }
    /// Passes the next word if it is this one, and is not in quotes.
    bool take(std::string_view keyword);
    void expect(std::string_view keyword);
    /// Makes the first `mark` in the next two words a word of its own, unless it is in quotes.
    void splitAt(char mark);
    std::string next(std::string_view what);
    /// One word in quotes, or else all that is left of the line.
    std::string rest(std::string_view what);
    /// Parted by commas.
    std::vector<std::string> list(std::string_view what);
    /// A finite one.
    double number(std::string_view what);
    std::int64_t whole(std::string_view what, std::int64_t least, std::int64_t most);
    std::size_t choice(std::span<const std::string_view> names);
    /// Throws Error if any word is left.
    void finish() const;

    std::size_t place() const { return m_next; }
    /// As it was typed, from that place to the last word read, after a blank; empty if none was.
    std::string since(std::size_t place) const;

private:
    struct Word {
        std::string text;
        bool isQuoted = false;
        std::size_t start = 0;
        std::size_t end = 0;
    };

    Word quotedAt(std::size_t start) const;
    [[noreturn]] void failAtLast(std::string_view what) const;

    std::string m_line;
    std::vector<Word> m_words;
    std::size_t m_next = 0;
};

} // namespace milliard
