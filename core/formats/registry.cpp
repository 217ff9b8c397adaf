#include "core/formats/registry.h"

#include "core/base/text.h"
#include "core/formats/csv/csv.h"
#include "core/formats/fits/fits.h"
#include "core/formats/hdf5/hdf5_format.h"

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
    {"\x1f\x8b", "compressed with gzip"},
    {"BZh9", "compressed with bzip2"},
    {"\xfd\x37zXZ", "compressed with xz"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd"},
    {"PK\x03\x04", "a ZIP archive or a spreadsheet"},
    {"PAR1\x15", "a Parquet file"},
    {"SQLite format 3", "an SQLite database"},
    {"# %ECSV", "an ECSV file"},
    {"#\n#   VizieR", "a VizieR text table"},
    {"<?xml", "a VOTable or other XML"},
    {"<VOTABLE", "a VOTable"},
    {"<!DOCTYPE", "an HTML or XML document"},
    {"<html", "an HTML document"},
    {"{\"", "JSON"},
    {"{\n", "JSON"},
    {"[{", "JSON"},
    {"[\n", "JSON"},
    {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"},
    {"%PDF", "a PDF document"},
    {"\xff\xfe", "UTF-16 text, not UTF-8"},
    {"\xfe\xff", "UTF-16 text, not UTF-8"},
};

[[noreturn]] void refuse(const MappedFile& file, std::string_view kind) {
    std::vector<std::string> names;
    for (const Format& format : allFormats()) {
        names.push_back(format.reader->info().name);
    }
    fail("cannot open {}: it is {}; the formats that can be read are {}", file.name(), kind, fmt::join(names, ", "));
}

} // namespace

const std::vector<Format>& allFormats() {
    // CSV is last because it takes any text.
    static const std::vector<Format> formats{
        {hdf5::makeReader(), hdf5::makeWriter()},
        {fits::makeReader(), fits::makeWriter()},
        {csv::makeReader(), csv::makeWriter()},
    };
    return formats;
}

const Reader& readerFor(const MappedFile& file) {
    if (file.bytes().empty()) {
        fail("cannot open {}: the file is empty", file.name());
    }
    for (const ForeignKind& kind : foreignKinds) {
        if (file.bytes().starts_with(kind.start)) {
            refuse(file, kind.name);
        }
    }
    for (const Format& format : allFormats()) {
        if (format.reader->recognises(file.bytes())) {
            return *format.reader;
        }
    }
    refuse(file, "binary data of an unknown kind");
}

const Writer& writerFor(const std::filesystem::path& file) {
    const std::string suffix = lowered(file.extension().native());
    std::vector<std::string> known;
    for (const Format& format : allFormats()) {
        if (format.writer) {
            const std::vector<std::string> suffixes = format.writer->info().suffixes;
            if (std::ranges::count(suffixes, suffix) > 0) {
                return *format.writer;
            }
            known.insert(known.end(), suffixes.begin(), suffixes.end());
        }
    }
    fail("cannot write {}: its suffix must be one of {}", file.string(), fmt::join(known, ", "));
}

} // namespace milliard
