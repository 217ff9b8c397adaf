#pragma once

#include "core/formats/csv/dialect.h"
#include "core/table/byte_order.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace milliard::csv {

/// Finds separators and line ends, 64 bytes at a time, so that a short cell costs a shift and not a search.
class CellEnds {
public:
    CellEnds(std::string_view text, const Dialect& dialect)
        : m_text(text), m_separator(dialect.separator),
          m_twin(m_separator == ' ' && !dialect.isEcsv ? '\t' : m_separator) {}

    /// The first at or after `offset`, or else the size of the text. `offset` never goes back.
    std::size_t nextFrom(std::size_t offset) {
        for (;; offset = m_windowEnd) {
            if (offset >= m_windowEnd) {
                markWindow(offset);
            }
            if (const std::uint64_t ahead = m_marks >> (offset + windowBytes - m_windowEnd); ahead != 0) {
                return offset + static_cast<std::size_t>(std::countr_zero(ahead));
            }
        }
    }

private:
    static constexpr std::size_t windowBytes = 64;
    using Bytes = char __attribute__((vector_size(16)));

    void markWindow(std::size_t offset) {
        const char* window = m_text.data() + offset;
        std::array<char, windowBytes> tail;
        if (m_text.size() - offset < windowBytes) {
            tail.fill('\n');
            std::copy(window, m_text.end(), tail.begin());
            window = tail.data();
        }
        std::uint64_t marks = 0;
        for (std::size_t first = 0; first < windowBytes; first += sizeof(Bytes)) {
            const auto bytes = loadUnaligned<Bytes>(window + first);
            const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(
                (bytes == m_separator) | (bytes == m_twin) | (bytes == '\n') | (bytes == '\r'));
            marks |= (bitPerByte(low) | bitPerByte(high) << 8) << first;
        }
        m_marks = marks;
        m_windowEnd = offset + windowBytes;
    }

    /// Each byte keeps a bit of its own, and the product adds them all up in the top byte.
    static std::uint64_t bitPerByte(std::uint64_t flags) {
        return (flags & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56;
    }

    std::string_view m_text;
    char m_separator;
    char m_twin;
    std::size_t m_windowEnd = 0;
    std::uint64_t m_marks = 0;
};

} // namespace milliard::csv
