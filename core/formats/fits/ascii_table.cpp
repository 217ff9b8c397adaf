#include "core/base/text.h"
#include "core/formats/fits/decoded_tables.h"
#include "core/formats/fits/fields.h"
#include "core/formats/import.h"

#include <algorithm>

namespace milliard::fits {
namespace {

struct TextField {
    std::size_t offset = 0;
    std::size_t width = 0;
    /// Where the decimal point is if none is written.
    int decimals = 0;
    std::string null;
};

TextField parseField(const Header& header, int number, ColumnInfo& column) {
    const std::string form = lowered(trimmed(header.text(header.key("TFORM", number))));
    std::string_view rest = std::string_view(form).substr(form.empty() ? 0 : 1);
    const TextField field{
        header.size(header.key("TBCOL", number)) - 1, numberIn<std::size_t>(takeUntil(rest, '.')).value_or(0),
        numberIn<std::uint8_t>(rest).value_or(0), std::string(trimmed(header.text(header.key("TNULL", number))))};
    const std::uint64_t rowBytes = header.size("NAXIS1");
    if (form.find_first_of("aifed") != 0 || field.width == 0 || field.offset > rowBytes ||
        field.width > rowBytes - field.offset) {
        fail("{}: TFORM{} and TBCOL{} give no field that fits the row", header.context(), number, number);
    }
    column.type = form[0] == 'a' ? DataType::String : form[0] == 'i' ? DataType::Int64 : DataType::Float64;
    return field;
}

/// As Fortran reads it: the exponent may follow a D, or only its own sign.
std::optional<double> realIn(std::string_view text, int decimals) {
    const std::size_t mark = std::min(text.find_first_of("EeDd+-", 1), text.size());
    const std::string_view digits = text.substr(0, mark);
    text.remove_prefix(mark);
    const auto exponent = text.empty() ? 0 : numberIn<std::int16_t>(text.substr(text.find_first_of("+-") == 0 ? 0 : 1));
    const int implied = digits.find('.') == std::string_view::npos ? decimals : 0;
    return exponent ? numberIn<double>(fmt::format("{}e{}", digits, *exponent - implied)) : std::nullopt;
}

/// Returns false if the cell is no number though it should be, as when Fortran fills it with asterisks.
bool addCell(std::string_view cell, const TextField& field, DataType type, ColumnBuilder& builder) {
    const std::string_view text = trimmed(withoutPadding(cell));
    if (text.empty() || text == field.null) {
        return true;
    }
    const auto addIfAny = [&](const auto& value) {
        if (value) {
            builder.add(*value);
        }
        return value.has_value();
    };
    return type == DataType::String  ? addIfAny(std::optional(withoutPadding(cell)))
           : type == DataType::Int64 ? addIfAny(numberIn<std::int64_t>(text))
                                     : addIfAny(realIn(text, field.decimals));
}

void importRows(const MappedFile& file, const Header& header, std::uint64_t dataStart, const Progress& progress,
                CacheWriter& entry) {
    TableInfo table = describeTable(header);
    std::vector<TextField> fields;
    for (int number = 1; number <= header.integer("TFIELDS").value_or(0); ++number) {
        fields.push_back(parseField(header, number, table.columns.emplace_back(labelsOf(header, number))));
    }
    const std::uint64_t rowBytes = header.size("NAXIS1");
    const std::string_view data = file.slice(dataStart, header.size("NAXIS2"), rowBytes);
    table.rows = static_cast<std::int64_t>(header.size("NAXIS2"));

    RowImport rows(entry, table.columns, table.rows);
    std::int64_t misfits = 0;
    std::string firstMisfit;
    for (std::size_t offset = 0; offset < data.size(); offset += rowBytes) {
        for (std::size_t index = 0; index < fields.size(); ++index) {
            const std::string_view cell = data.substr(offset + fields[index].offset, fields[index].width);
            if (!addCell(cell, fields[index], table.columns[index].type, rows.column(index)) && misfits++ == 0) {
                firstMisfit = fmt::format("'{}' in row {} of column '{}'", shortened(trimmed(cell)), rows.rows() + 1,
                                          table.columns[index].name);
            }
        }
        rows.endRow();
        if (rows.rows() % 4096 == 0) {
            progress.report(static_cast<double>(offset) / static_cast<double>(data.size()));
        }
    }
    std::vector<ColumnAppender> appenders = rows.finish();
    entry.addTable(std::move(table), appenders);
    if (misfits > 0) {
        entry.addWarning(fmt::format("fields that are no numbers are read as null: {}, such as {}", withCommas(misfits),
                                     firstMisfit));
    }
}

} // namespace

LoadedTable openAsciiTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart, const Digest& key,
                           const Progress& progress) {
    LoadedTable loaded = importOnce(*file, key, [&](CacheWriter& entry) {
                             importRows(*file, header, dataStart, progress, entry);
                         }).front();
    Table& table = loaded.table;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        if (ColumnInfo& column = table.info.columns[index]; column.type != DataType::String) {
            table.columns[index] = scaledAsDeclared(table.columns[index], header, static_cast<int>(index) + 1, column);
        }
    }
    return loaded;
}

} // namespace milliard::fits
