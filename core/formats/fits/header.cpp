#include "core/formats/fits/header.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/fits/header_text.h"

#include <algorithm>
#include <array>

namespace milliard::fits {
namespace {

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
