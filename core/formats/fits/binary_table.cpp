#include "core/formats/fits/binary_table.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/fits/forms.h"
#include "core/formats/numpy_time.h"
#include "core/table/byte_order.h"
#include "core/table/decoded_columns.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <ranges>

namespace milliard::fits {
namespace {

/// One column's part of a row, as TFORM and TDIM give it.
struct Field {
    int number = 0;
    char letter = 0;
    /// Of a variable-length column's elements.
    char elementLetter = 0;
    std::int64_t repeat = 1;
    /// Fastest first. Empty unless TDIM is there and fits `repeat`.
    std::vector<std::int64_t> axes;
    std::uint64_t offset = 0;

    std::string key(std::string_view stem) const { return fmt::format("{}{}", stem, number); }
};

/// 'T', 'F', or anything else for null.
class LogicalColumn : public Column {
public:
    explicit LogicalColumn(ColumnPtr letters) : m_letters(std::move(letters)) {}

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        ChunkBuffer scratch;
        const std::span<const std::uint8_t> letters = m_letters->read(rows, scratch).values<std::uint8_t>();
        std::uint8_t* values = buffer.values<std::uint8_t>(letters.size()).data();
        std::uint8_t* nulls = buffer.nulls(letters.size()).data();
        std::ranges::transform(letters, values, [](std::uint8_t letter) { return letter == 'T'; });
        std::ranges::transform(letters, nulls, [](std::uint8_t letter) { return letter != 'T' && letter != 'F'; });
        return {DataType::Bool, letters.size(), values, unionOfBytes(nulls, letters.size()) != 0 ? nulls : nullptr};
    }

private:
    ColumnPtr m_letters;
};

/// 0 for a letter that FITS does not know.
std::uint64_t bitsPerElement(char letter) {
    constexpr std::string_view letters = "XLABIJEKDCPMQ";
    constexpr std::array<std::uint64_t, letters.size()> bits{1, 8, 8, 8, 16, 32, 32, 64, 64, 64, 64, 128, 128};
    const std::size_t place = letters.find(letter);
    return place == std::string_view::npos ? 0 : bits.at(place);
}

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

std::vector<Field> parseFields(const Header& header, std::uint64_t rowBytes) {
    std::vector<Field> fields;
    std::uint64_t offset = 0;
    for (int number = 1; number <= header.integer("TFIELDS").value_or(0); ++number) {
        Field field{.number = number, .offset = offset};
        const std::string form(trimmed(header.text(field.key("TFORM"))));
        const char* letters = std::from_chars(form.data(), form.data() + form.size(), field.repeat).ptr;
        field.letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letters[0])));
        const std::uint64_t bits = bitsPerElement(field.letter);
        const auto repeat = static_cast<std::uint64_t>(field.repeat);
        if (bits == 0 || repeat > (rowBytes - offset) * 8 / bits) {
            fail("{}: {} is '{}', which is not a column format that fits the row", header.context(), field.key("TFORM"),
                 form);
        }
        offset += (repeat * bits + 7) / 8;
        field.elementLetter = letters[1];
        field.axes = parseAxes(header.text(field.key("TDIM")), field.repeat);
        fields.push_back(std::move(field));
    }
    return fields;
}

/// colfits has no marker: it is a table of one row whose every cell ends in an axis of the same length, the rows.
std::optional<std::int64_t> colfitsRows(const Header& header, const std::vector<Field>& fields) {
    const auto holdsWholeColumn = [&](const Field& field) {
        return field.axes.size() >= 2 && field.axes.back() == fields.front().axes.back();
    };
    if (header.integer("NAXIS2") != 1 || header.text("COLFITS") == "F" || fields.empty() ||
        !std::ranges::all_of(fields, holdsWholeColumn)) {
        return std::nullopt;
    }
    return fields.front().axes.back();
}

void markUnreadable(ColumnInfo& info, const Field& field) {
    if (field.letter == 'P' || field.letter == 'Q') {
        info.unreadableBecause = "its cells have variable lengths";
        const bool isText = field.elementLetter == 'A';
        info.type = isText ? DataType::String : DataType::Float64;
        info.shape.assign(isText ? 0 : 1, 0);
    } else if (field.letter == 'C' || field.letter == 'M') {
        info.unreadableBecause = "it holds complex numbers";
        info.shape.push_back(2);
    } else if (field.letter == 'X') {
        info.unreadableBecause = "it holds packed bits";
        info.type = DataType::Bool;
    } else if (field.repeat == 0) {
        info.unreadableBecause = "its cells are empty";
    } else if (static_cast<std::uint64_t>(field.repeat) > limits::cellBytes * 8 / bitsPerElement(field.letter)) {
        info.unreadableBecause = fmt::format("its cells are larger than {} MiB", limits::cellBytes >> 20);
    }
}

ColumnPtr mapNumbers(const MappedFilePtr& file, const Header& header, const Field& field, const CellLayout& layout,
                     ColumnInfo& info) {
    const double scale = header.number(field.key("TSCAL"), 1);
    const double zero = header.number(field.key("TZERO"), 0);
    const std::optional<TimeUnit> timeUnit = timeUnitOfNumpyType(header.text(field.key(timeKeyword)));
    info.type = findForm(field.letter)->type;
    // TNULL is compared with the stored value, before any scaling.
    const auto nullMarker = isInteger(info.type) ? header.integer(field.key("TNULL")) : std::nullopt;
    info.mayHoldNulls = isFloat(info.type) || nullMarker;
    if (timeUnit && info.type == DataType::Int64) {
        info.type = DataType::Time;
        info.timeUnit = *timeUnit;
    }

    ColumnPtr column = mappedNumbers(file, layout, info.type);
    if (nullMarker) {
        column = withNullMarker(column, *nullMarker);
    }
    if (scale == 1 && zero == 0) {
        return column;
    }
    if (const NumberForm* shifted = findForm(field.letter, zero); scale == 1 && shifted != nullptr) {
        info.type = shifted->type;
        return withSignBitFlipped(column, info.type);
    }
    info.type = DataType::Float64;
    return scaled(column, scale, zero);
}

/// `layout` comes with the place of the field's cells, and without their shape.
void addColumn(Table& table, const MappedFilePtr& file, const Header& header, const Field& field, CellLayout layout) {
    ColumnInfo info{.name = header.text(field.key("TTYPE")),
                    .unit = header.text(field.key("TUNIT")),
                    .ucd = header.text(field.key("TUCD")),
                    .description = header.text(field.key("TCOMM"))};
    const std::vector<std::int64_t> axes = field.axes.empty() ? std::vector{field.repeat} : field.axes;
    const bool isText = field.letter == 'A';
    info.shape.assign(axes.rbegin(), axes.rend() - (isText ? 1 : 0));
    if (info.shape == std::vector<std::int64_t>{1}) {
        info.shape.clear();
    }
    info.type = isText ? DataType::String : field.letter == 'L' ? DataType::Bool : DataType::Float64;
    markUnreadable(info, field);

    layout.valuesPerRow = info.valuesPerRow();
    if (!info.isReadable()) {
        table.columns.emplace_back();
    } else if (isText) {
        table.columns.push_back(mappedPaddedText(file, layout, static_cast<std::size_t>(axes.front())));
    } else if (field.letter == 'L') {
        table.columns.push_back(std::make_shared<LogicalColumn>(mappedNumbers(file, layout, DataType::UInt8)));
    } else {
        table.columns.push_back(mapNumbers(file, header, field, layout, info));
    }
    table.info.columns.push_back(std::move(info));
}

/// Whether a keyword says nothing that the table's schema does not.
bool describesLayout(std::string_view key) {
    constexpr std::array<std::string_view, 20> stems{
        "XTENSION", "BITPIX", "NAXIS", "PCOUNT", "GCOUNT", "TFIELDS", "THEAP",   "TTYPE",    "TFORM",   "TDIM",
        "TUNIT",    "TUCD",   "TCOMM", "TNULL",  "TSCAL",  "TZERO",   "DESCRIP", "LONGSTRN", "COLFITS", timeKeyword};
    return std::ranges::count(stems, key.substr(0, key.find_last_not_of("0123456789") + 1)) > 0;
}

} // namespace

Table mapBinaryTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart) {
    Table table{.info = {.rows = header.integer("NAXIS2").value_or(0), .description = header.text("DESCRIP")},
                .checkIntact = [file] { file->checkIntact(); }};
    std::ranges::remove_copy_if(header.entries(), std::back_inserter(table.info.header), describesLayout,
                                &HeaderEntry::key);
    const auto rowBytes = static_cast<std::uint64_t>(header.integer("NAXIS1").value_or(0));
    file->slice(dataStart, static_cast<std::uint64_t>(table.info.rows), rowBytes);

    std::vector<Field> fields = parseFields(header, rowBytes);
    const std::optional<std::int64_t> rowsInCells = colfitsRows(header, fields);
    table.info.rows = rowsInCells.value_or(table.info.rows);
    for (Field& field : fields) {
        if (rowsInCells) {
            field.axes.pop_back();
            field.repeat /= *rowsInCells;
        }
        addColumn(table, file, header, field,
                  {.offset = dataStart + field.offset,
                   .rows = table.info.rows,
                   .stride = rowsInCells ? 0 : rowBytes,
                   .bigEndian = true});
    }
    return table;
}

} // namespace milliard::fits
