#include "core/formats/registry.h"

#include "core/base/text.h"
#include "core/formats/csv/csv.h"
#include "core/formats/fits/fits.h"
#include "core/formats/hdf5/hdf5_format.h"
#include "core/formats/parquet/parquet.h"
#include "core/formats/sql/database.h"
#include "core/formats/votable/votable.h"
#include "core/table/decoded_columns.h"

#include <fmt/format.h>

#include <algorithm>

namespace milliard {
namespace {

/// Files that people bring and that no reader takes. The text among them would otherwise be misread as CSV.
struct ForeignKind {
    std::string_view start;
    std::string_view name;
};

constexpr ForeignKind foreignKinds[] = {
    {"\x1f\x8b", "compressed with gzip twice"},
    {"BZh9", "compressed with bzip2"},
    {"\xfd\x37zXZ", "compressed with xz"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd"},
    {"PK\x03\x04", "a ZIP archive or a spreadsheet"},
    {"{\"", "JSON"},
    {"{\n", "JSON"},
    {"[{", "JSON"},
    {"[\n", "JSON"},
    {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"},
    {"%PDF", "a PDF document"},
    {"\\begin{", "LaTeX"},
    {"\\documentclass", "LaTeX"},
};

/// In any format, astropy may write a masked column as two: NAME and NAME.mask.
void applyMasks(Table& table) {
    std::vector<ColumnInfo>& columns = table.info.columns;
    for (auto place = std::ssize(columns); place-- > 0;) {
        const ColumnInfo& mask = columns[place];
        if (mask.type != DataType::Bool || !mask.name.ends_with(".mask") || !mask.isReadable()) {
            continue;
        }
        const auto values = std::ranges::find_if(columns, [&](const ColumnInfo& column) {
            return column.isReadable() && column.name + ".mask" == mask.name && column.shape == mask.shape;
        });
        if (values != columns.end()) {
            ColumnPtr& column = table.columns[values - columns.begin()];
            column = masked(column, table.columns[place]);
            values->mayHoldNulls = true;
            columns.erase(columns.begin() + place);
            table.columns.erase(table.columns.begin() + place);
        }
    }
}

[[noreturn]] void refuse(const Input& input, std::string_view kind) {
    std::vector<std::string> names;
    std::ranges::transform(readableFormats(), std::back_inserter(names), &FormatInfo::name);
    fail("cannot open {}: it is {}; the formats that can be read are {}", input.name(), kind, fmt::join(names, ", "));
}

} // namespace

const std::vector<Format>& allFormats() {
    // Text is last because it takes nearly anything.
    static const std::vector<Format> formats{
        {hdf5::makeReader(), {hdf5::makeWriter()}},
        {fits::makeReader(), {fits::makeWriter(), fits::makeColfitsWriter()}},
        {votable::makeReader(), {votable::makeWriter()}},
        {parquet::makeReader(), {parquet::makeWriter()}},
        {sql::makeSqliteReader()},
        {csv::makeReader(), csv::makeWriters()},
    };
    return formats;
}

std::vector<FormatInfo> readableFormats() {
    std::vector<FormatInfo> infos;
    for (const Format& format : allFormats()) {
        infos.push_back(format.reader->info());
    }
    return infos;
}

std::vector<FormatInfo> writableFormats() {
    std::vector<FormatInfo> infos;
    for (const Format& format : allFormats()) {
        for (const auto& writer : format.writers) {
            if (writer->obstacle().empty()) {
                infos.push_back(writer->info());
            }
        }
    }
    return infos;
}

const Reader& readerFor(const Input& input) {
    if (input.start().empty()) {
        fail("cannot open {}: the file is empty", input.name());
    }
    for (const ForeignKind& kind : foreignKinds) {
        if (input.start().starts_with(kind.start)) {
            refuse(input, kind.name);
        }
    }
    for (const Format& format : allFormats()) {
        if (format.reader->recognises(input.start())) {
            return *format.reader;
        }
    }
    refuse(input, "binary data of an unknown kind");
}

std::vector<TableEntry> tablesInFile(const std::filesystem::path& file, const ReadContext& context,
                                     const std::string& name) {
    const Input input(file, name);
    // Text in UTF-16 without a byte-order mark looks like binary data.
    const Reader& reader =
        lowered(context.options.encoding).starts_with("utf-16") ? *allFormats().back().reader : readerFor(input);
    if (!reader.takesOptions() && context.options.areForText()) {
        fail("cannot open {} with {}: it is {}, and only text takes options", input.name(), context.options.text(),
             reader.info().name);
    }
    std::vector<TableEntry> entries = reader.tables(input, context);
    for (std::size_t place = 0; TableEntry & entry : entries) {
        entry.open = [open = std::move(entry.open), whose = input.file()->fingerprint().with(place++)](
                         const Executor& executor, const Progress& progress) {
            LoadedTable loaded = open(executor, progress);
            applyMasks(loaded.table);
            loaded.table.fingerprint = loaded.table.fingerprint.with(whose);
            return loaded;
        };
    }
    return entries;
}

bool isTableName(std::string_view name, std::string_view wanted) {
    return equalIgnoringCase(name, wanted) || (name.starts_with('/') && equalIgnoringCase(name.substr(1), wanted));
}

const Writer& writerFor(const std::filesystem::path& file) {
    const std::string suffix = lowered(file.extension().native());
    std::vector<std::string> known;
    for (const Format& format : allFormats()) {
        for (const auto& writer : format.writers) {
            const std::vector<std::string> suffixes = writer->info().suffixes;
            if (std::ranges::count(suffixes, suffix) == 0) {
                known.insert(known.end(), suffixes.begin(), suffixes.end());
            } else if (const std::string obstacle = writer->obstacle(); !obstacle.empty()) {
                fail("cannot write {}: {}", file.string(), obstacle);
            } else {
                return *writer;
            }
        }
    }
    fail("cannot write {}: its suffix must be one of {}", file.string(), fmt::join(known, ", "));
}

} // namespace milliard
