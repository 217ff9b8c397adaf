#pragma once

#include "core/formats/fits/library.h"
#include "core/table/schema.h"

#include <map>
#include <optional>

namespace milliard::fits {

/// The keywords of one HDU, with strings unquoted and continued.
class Header {
public:
    /// From the cards at the start of `bytes`. Errors, now and later, start with `context`.
    Header(std::string_view bytes, std::string context);

    /// With its padding.
    std::uint64_t bytes() const { return m_bytes; }
    const std::string& context() const { return m_context; }
    const std::vector<HeaderEntry>& entries() const { return m_entries; }

    /// Of column `number`, such as TFORM3. STILTS has its own for the columns from the 999th on.
    std::string key(std::string_view stem, int number) const;

    /// Empty if there is no such keyword.
    std::string text(const std::string& key) const;
    /// Nothing if the keyword is missing or is no int64.
    std::optional<std::int64_t> integer(const std::string& key) const;
    /// Throws Error if the keyword is there and is no number.
    double number(const std::string& key, double fallback) const;
    /// Throws Error unless the keyword is there and is a whole number from 0 on.
    std::uint64_t size(const std::string& key) const;

    /// Makes `key` stand for the keyword `meant`.
    void alias(const std::string& key, const std::string& meant);

private:
    void addCard(std::string_view card);

    std::string m_context;
    std::uint64_t m_bytes = 0;
    std::vector<HeaderEntry> m_entries;
    std::map<std::string, std::size_t> m_places;
};

} // namespace milliard::fits
