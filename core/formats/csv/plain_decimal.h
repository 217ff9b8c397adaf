#pragma once

#include "core/table/byte_order.h"

#include <fast_float/fast_float.h>

#include <array>

// Most cells are digits, perhaps with a minus sign and a decimal mark. A general parser stumbles at every change in
// their number; knowing where the cell ends, this takes them eight at a time and without a branch.
namespace milliard::csv {

/// So many bytes before a cell's end must be readable.
inline constexpr std::size_t widestPlainDecimal = 24;

/// Of at most 8 × `words` characters, and at most 19 significant digits.
template <std::size_t words>
class PlainDecimal {
public:
    [[gnu::always_inline]] PlainDecimal(std::string_view text, char mark) : m_isNegative(text[0] == '-') {
        constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
        const std::size_t length = text.size() - (m_isNegative ? 1 : 0);
        const char* start = text.end() - window;
        std::array<std::uint64_t, words + 1> values{};
        std::uint64_t others = 0;
#pragma GCC unroll 3
        for (std::size_t word = 0; word < words; ++word) {
            // A digit becomes 0 to 9, and only those stay below 0x80 when 0x76 is added.
            const std::uint64_t value =
                (loadUnaligned<std::uint64_t>(start + 8 * word) ^ ones * '0') & onesFrom(window - length, word);
            others |= ((value | (value + ones * 0x76)) & ones * 0x80) * 0x0002'0408'1020'4081 >> 56 << 8 * word;
            values[word + 1] = value;
        }
        const auto afterMark = static_cast<std::size_t>(std::bit_width(others));
        m_hasMark = others != 0;
        m_decimals = m_hasMark ? window - afterMark : 0;
        m_isValid = (others & (others - 1)) == 0 && (!m_hasMark || start[afterMark - 1] == mark) &&
                    length > (m_hasMark ? 1 : 0);
#pragma GCC unroll 3
        for (std::size_t word = 0; word < words; ++word) {
            // The digits before the mark move up over it.
            const std::uint64_t moved = values[word + 1] << 8 | values[word] >> 56;
            std::uint64_t sum = moved ^ ((moved ^ values[word + 1]) & onesFrom(afterMark, word));
            sum = (sum * 0xa01 >> 8) & 0x00ff'00ff'00ff'00ff;
            sum = (sum * 0x64'0001 >> 16) & 0x0000'ffff'0000'ffff;
            m_isValid = m_isValid && (word < 2 || m_digits < 100'000'000'000);
            m_digits = m_digits * 100'000'000 + (sum * 0x2710'0000'0001 >> 32);
        }
    }

    /// Returns whether it is such a number, and fits T. A float is correctly rounded.
    template <class T>
    [[gnu::always_inline]] bool get(T& value) const {
        if (!m_isValid) {
            return false;
        }
        if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(m_isNegative ? 0 - m_digits : m_digits);
            return !m_hasMark && m_digits <= std::uint64_t{std::numeric_limits<T>::max()} &&
                   (std::is_signed_v<T> || !m_isNegative);
        } else if constexpr (std::is_same_v<T, double> && words <= 2) {
            // Both numbers are exact, so their quotient is rounded only once.
            static constexpr double powers[]{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                             1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
            const double magnitude = static_cast<double>(static_cast<std::int64_t>(m_digits)) / powers[m_decimals];
            value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) | std::uint64_t{m_isNegative} << 63);
        } else {
            const auto exponent = -static_cast<std::int64_t>(m_decimals);
            fast_float::to_float(m_isNegative,
                                 fast_float::compute_float<fast_float::binary_format<T>>(exponent, m_digits), value);
        }
        return true;
    }

private:
    static constexpr std::size_t window = 8 * words;

    /// One word of a window whose bytes from `first` on are all ones.
    static std::uint64_t onesFrom(std::size_t first, std::size_t word) {
        static constexpr std::array<std::uint64_t, 6> step{0, 0, 0, ~0ULL, ~0ULL, ~0ULL};
        return loadUnaligned<std::uint64_t>(reinterpret_cast<const char*>(step.data()) + widestPlainDecimal - first +
                                            8 * word);
    }

    std::uint64_t m_digits = 0;
    std::size_t m_decimals = 0;
    bool m_isNegative;
    bool m_hasMark = false;
    bool m_isValid = false;
};

/// `text` is not empty.
template <class T>
[[gnu::always_inline]] inline bool readPlainDecimal(std::string_view text, char mark, T& value) {
    // A width that many cells of one column lie on both sides of would cost more than it saves.
    constexpr std::size_t fewWords = std::is_integral_v<T> ? 1 : 2;
    if (text.size() <= 8 * fewWords) {
        return PlainDecimal<fewWords>(text, mark).get(value);
    }
    return text.size() <= widestPlainDecimal && PlainDecimal<3>(text, mark).get(value);
}

} // namespace milliard::csv
