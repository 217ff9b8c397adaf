#include "core/formats/fits/header.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/fits/header_text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace milliard::fits {
namespace {

template <class T>
std::optional<T> parsed(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// The string value of card `number`, whose keyword is `key`.
std::string stringValue(const File& file, int number, const char* key, int& status) {
    // CFITSIO looks for a keyword from the card after the one that it read last.
    std::array<char, FLEN_CARD> previous{};
    fits_read_record(file.get(), number - 1, previous.data(), &status);
    char* allocated = nullptr;
    fits_read_key_longstr(file.get(), key, &allocated, nullptr, &status);
    std::string value = unescapedFromHeader(allocated != nullptr ? allocated : "");
    int ignored = 0;
    fits_free_memory(allocated, &ignored);
    return value;
}

} // namespace

Header::Header(const File& file, std::string context) : m_context(std::move(context)) {
    int status = 0;
    int cards = 0;
    fits_get_hdrspace(file.get(), &cards, nullptr, &status);
    check(status, m_context);
    for (int number = 1; number <= cards; ++number) {
        std::array<char, FLEN_CARD> key{};
        std::array<char, FLEN_CARD> value{};
        std::array<char, FLEN_CARD> comment{};
        status = 0;
        fits_read_keyn(file.get(), number, key.data(), value.data(), comment.data(), &status);
        HeaderEntry entry{key.data(), value.data(), comment.data()};
        if (entry.value.starts_with('\'')) {
            entry.value = stringValue(file, number, key.data(), status);
        }
        // Old files have malformed cards, which matter only if the table's layout needs them.
        if (status == 0 && !entry.key.empty() && entry.key != "CONTINUE") {
            m_places.emplace(entry.key, m_entries.size());
            m_entries.push_back(std::move(entry));
        }
    }
}

std::string Header::text(const std::string& key) const {
    const auto place = m_places.find(key);
    return place != m_places.end() ? m_entries[place->second].value : "";
}

std::optional<std::int64_t> Header::integer(const std::string& key) const {
    return parsed<std::int64_t>(text(key));
}

double Header::number(const std::string& key, double fallback) const {
    std::string digits = lowered(text(key));
    if (digits.empty()) {
        return fallback;
    }
    std::ranges::replace(digits, 'd', 'e');
    const std::optional<double> value = parsed<double>(digits);
    if (!value) {
        fail("{}: {} is '{}', which is not a number", m_context, key, text(key));
    }
    return *value;
}

} // namespace milliard::fits
