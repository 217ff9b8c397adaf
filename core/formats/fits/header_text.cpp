#include "core/formats/fits/header_text.h"

#include <QString>

#include <fmt/core.h>

#include <charconv>

namespace milliard::fits {
namespace {

std::string escapedForHeader(std::string_view text) {
    const std::u16string units = QString::fromUtf8(QByteArrayView(text)).toStdU16String();
    std::string escaped;
    for (std::u16string_view rest = units; !rest.empty(); rest.remove_prefix(1)) {
        if (rest.front() < ' ' || rest.front() > '~' || rest.starts_with(u"\\u")) {
            escaped += fmt::format("\\u{:04x}", static_cast<unsigned>(rest.front()));
        } else {
            escaped += static_cast<char>(rest.front());
        }
    }
    return escaped;
}

} // namespace

std::vector<std::string> textCards(std::string_view key, std::string_view text) {
    constexpr std::size_t roomOnCard = 80 - std::string_view("&'").size();
    std::vector<std::string> cards;
    std::string card = fmt::format("{:8}= '", key);
    for (const char letter : escapedForHeader(text)) {
        const std::size_t copies = letter == '\'' ? 2 : 1;
        if (card.size() + copies > roomOnCard) {
            cards.push_back(card + "&'");
            card = "CONTINUE  '";
        }
        card.append(copies, letter);
    }
    if (!text.empty()) {
        cards.push_back(card + '\'');
    }
    return cards;
}

std::string unescapedFromHeader(std::string_view text) {
    constexpr std::size_t escapeBytes = 6;
    QString plain;
    while (!text.empty()) {
        std::uint16_t unit = 0;
        const bool isEscape =
            text.size() >= escapeBytes && text.starts_with("\\u") &&
            std::from_chars(&text[2], text.data() + escapeBytes, unit, 16).ptr == text.data() + escapeBytes;
        plain += isEscape ? QChar(unit) : QChar::fromLatin1(text.front());
        text.remove_prefix(isEscape ? escapeBytes : 1);
    }
    return plain.toStdString();
}

} // namespace milliard::fits
