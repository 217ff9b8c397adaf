#include "core/formats/fits/header.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/fits/header_text.h"

#include <QByteArray>
#include <algorithm>

#include <array>

namespace milliard::fits {
namespace {

/// In a string, a quote is doubled and blanks at the end mean nothing.
std::string withoutQuotes(std::string_view value) {
    if (value.size() < 2 || !value.starts_with('\'')) {
        return std::string(value);
    }
    const std::string text =
        QByteArrayView(value.substr(1, value.size() - 2)).toByteArray().replace("''", "'").toStdString();
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

} // namespace
Header::Header(std::string_view bytes, std::string context) : m_context(std::move(context)) {
    constexpr std::size_t cardBytes = 80;
    for (std::string_view card; !card.starts_with("END     "); m_bytes += cardBytes) {
        if (bytes.size() - m_bytes < cardBytes) {
            fail("{}: the file is truncated inside a header, or the header has no END", m_context);
        }
        if (m_bytes > limits::headerBytes) {
            fail("{}: the header has no END within the limit of {} MiB", m_context, limits::headerBytes >> 20);
        }
        card = bytes.substr(m_bytes, cardBytes);
        addCard(card);
    }
    m_bytes = inWholeBlocks(m_bytes);
    for (HeaderEntry& entry : m_entries) {
        entry.value = unescapedFromHeader(entry.value);
        entry.comment = unescapedFromHeader(entry.comment);
    }
}

void Header::addCard(std::string_view card) {
    const bool continues = card.starts_with("CONTINUE  ");
    // CFITSIO finds a value only after an equals sign.
    std::string text = continues ? "MORE    = " + std::string(card.substr(10)) : std::string(card);
    std::array<char, FLEN_CARD + 1> key{};
    std::array<char, FLEN_CARD + 1> value{};
    std::array<char, FLEN_CARD + 1> comment{};
    int length = 0;
    int status = 0;
    fits_get_keyname(text.data(), key.data(), &length, &status);
    fits_parse_value(text.data(), value.data(), comment.data(), &status);
    // Old files have malformed cards, which matter only if the table's layout needs them.
    if ((status != 0 && status != VALUE_UNDEFINED) || key[0] == '\0' || card.starts_with("END     ")) {
        return;
    }
    if (!continues) {
        m_places.emplace(key.data(), m_entries.size());
        m_entries.push_back({key.data(), withoutQuotes(value.data()), comment.data()});
    } else if (!m_entries.empty() && m_entries.back().value.ends_with('&')) {
        m_entries.back().value.pop_back();
        m_entries.back().value += withoutQuotes(value.data());
    }
}

std::string Header::key(std::string_view stem, int number) const {
    const bool isExtended = number >= std::int64_t{mostColumns} && m_places.contains("XT_ICOL");
    return fmt::format("{}{}{}", isExtended ? "XT " : "", stem, number);
}

void Header::alias(const std::string& key, const std::string& meant) {
    if (const auto place = m_places.find(meant); place != m_places.end()) {
        m_places[key] = place->second;
    }
}

std::uint64_t Header::size(const std::string& key) const {
    const std::int64_t value = integer(key).value_or(-1);
    if (value < 0) {
        fail("{}: {} is '{}', which is not a size", m_context, key, text(key));
    }
    return static_cast<std::uint64_t>(value);
}

std::string Header::text(const std::string& key) const {
    const auto place = m_places.find(key);
    return place != m_places.end() ? m_entries[place->second].value : "";
}

std::optional<std::int64_t> Header::integer(const std::string& key) const {
    return numberIn<std::int64_t>(text(key));
}

double Header::number(const std::string& key, double fallback) const {
    std::string digits = lowered(text(key));
    if (digits.empty()) {
        return fallback;
    }
    std::ranges::replace(digits, 'd', 'e');
    const std::optional<double> value = numberIn<double>(digits);
    if (!value) {
        fail("{}: {} is '{}', which is not a number", m_context, key, text(key));
    }
    return *value;
}

} // namespace milliard::fits
