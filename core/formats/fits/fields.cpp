#include "core/formats/fits/fields.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/fits/forms.h"
#include "core/formats/other_frames.h"
#include "core/table/decoded_columns.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace milliard::fits {
namespace {

std::vector<std::int64_t> parseAxes(std::string text, std::int64_t repeat) {
    std::erase_if(text, [](char letter) { return letter == '(' || letter == ')' || letter == ' '; });
    std::vector<std::int64_t> axes;
    std::int64_t elements = 1;
    for (const auto digits : std::views::split(text, ',')) {
        std::int64_t length = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), length);
        if (length < 1 || length > repeat / elements) {
            return {};
        }
        elements *= axes.emplace_back(length);
    }
    return axes;
}

/// Whether a keyword says nothing that the table's schema does not.
bool describesLayout(std::string_view key) {
    constexpr std::string_view stems[]{"XTENSION", "BITPIX", "NAXIS",   "PCOUNT",   "GCOUNT",   "TFIELDS",   "THEAP",
                                       "TTYPE",    "TFORM",  "TDIM",    "TUNIT",    "TUCD",     "TCOMM",     "TNULL",
                                       "TSCAL",    "TZERO",  "DESCRIP", "LONGSTRN", "COLFITS",  timeKeyword, "TBCOL",
                                       "ZTABLE",   "ZNAXIS", "ZPCOUNT", "ZTHEAP",   "ZTILELEN", "ZFORM",     "ZCTYP"};
    return key.starts_with("XT ") || key.starts_with("XT_") ||
           std::ranges::count(stems, key.substr(0, key.find_last_not_of("0123456789") + 1)) > 0;
}

char upper(char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

} // namespace

std::uint64_t bitsPerElement(char letter) {
    constexpr std::string_view letters = "XLABIJEKDCPMQ";
    constexpr std::array<std::uint64_t, letters.size()> bits{1, 8, 8, 8, 16, 32, 32, 64, 64, 64, 64, 128, 128};
    const std::size_t place = letters.find(letter);
    return place == std::string_view::npos ? 0 : bits.at(place);
}

std::uint64_t Field::bytes() const {
    return (static_cast<std::uint64_t>(repeat) * bitsPerElement(letter) + 7) / 8;
}

std::vector<Field> parseFields(const Header& header, std::string_view formStem, std::uint64_t rowBytes) {
    const std::int64_t count = header.integer("XT_NCOL").value_or(header.integer("TFIELDS").value_or(0));
    if (std::cmp_greater(count, limits::columns) || rowBytes > std::uint64_t{1} << 56) {
        fail("{}: it has more than the limit of {} columns, or rows of an impossible size", header.context(),
             limits::columns);
    }
    std::vector<Field> fields;
    std::uint64_t offset = 0;
    for (int number = 1; number <= count; ++number) {
        Field field{.number = number, .offset = offset, .stride = rowBytes};
        const std::string form(trimmed(header.text(header.key(formStem, number))));
        std::string_view rest = std::from_chars(form.data(), form.data() + form.size(), field.repeat).ptr;
        field.letter = upper(*rest.data());
        field.elementLetter = field.isVariable() ? upper(rest.data()[1]) : field.letter;
        const std::uint64_t bits = bitsPerElement(field.letter);
        if (bitsPerElement(field.elementLetter) == 0 || field.elementLetter == 'P' || field.elementLetter == 'Q' ||
            static_cast<std::uint64_t>(field.repeat) > (rowBytes - offset) * 8 / bits) {
            fail("{}: {} is '{}', which is not a column format that fits the row", header.context(),
                 header.key(formStem, number), form);
        }
        offset += field.bytes();
        takeUntil(rest, '(');
        field.longest = numberIn<std::uint64_t>(takeUntil(rest, ')'));
        field.axes = parseAxes(header.text(header.key("TDIM", number)), field.repeat);
        fields.push_back(std::move(field));
    }
    return fields;
}

ColumnInfo labelsOf(const Header& header, int number) {
    const auto text = [&](std::string_view stem) { return header.text(header.key(stem, number)); };
    ColumnInfo info{.name = text("TTYPE"), .unit = text("TUNIT"), .ucd = text("TUCD"), .description = text("TCOMM")};
    if (!text("RADE").empty() || !text("EQUI").empty()) {
        noteOwnFrame(info, otherFrameNamed(text("RADE"), text("EQUI")));
    } else {
        const std::string system = header.text(header.text("RADESYS").empty() ? "RADECSYS" : "RADESYS");
        noteTableFrame(info, otherFrameNamed(system, header.text("EQUINOX")));
    }
    return info;
}

ColumnPtr scaledAsDeclared(ColumnPtr stored, const Header& header, int number, ColumnInfo& info) {
    const double scale = header.number(header.key("TSCAL", number), 1);
    const double zero = header.number(header.key("TZERO", number), 0);
    if (scale == 1 && zero == 0) {
        return stored;
    }
    if (scale == 1 && isInteger(info.type)) {
        const char letter = std::ranges::find(numberForms, info.type, &NumberForm::type)->letter;
        if (const NumberForm* shifted = findForm(letter, zero)) {
            info.type = shifted->type;
            return withSignBitFlipped(std::move(stored), info.type);
        }
        if (zero == std::trunc(zero) && std::abs(zero) < 0x1p63) {
            info.type = DataType::Int64;
            info.mayHoldNulls = true;
            const auto exact = header.integer(header.key("TZERO", number));
            return scaledExactly(std::move(stored), 1, exact.value_or(static_cast<std::int64_t>(zero)));
        }
    }
    info.type = DataType::Float64;
    return scaled(std::move(stored), scale, zero);
}

TableInfo describeTable(const Header& header) {
    TableInfo info{.description = header.text("DESCRIP")};
    std::ranges::remove_copy_if(header.entries(), std::back_inserter(info.header), describesLayout, &HeaderEntry::key);
    return info;
}

} // namespace milliard::fits
