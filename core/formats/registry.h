#pragma once

#include "core/formats/format.h"

namespace milliard {

struct Format {
    std::shared_ptr<const Reader> reader;
    std::vector<std::shared_ptr<const Writer>> writers;
};

const std::vector<Format>& allFormats();

/// Goes by content. Throws an Error that says what the file is instead.
const Reader& readerFor(const Input& input);

/// What the file's reader finds, each with a fingerprint that stands for the file too.
std::vector<TableEntry> tablesInFile(const std::filesystem::path& file, const ReadContext& context,
                                     const std::string& name = {});

/// The place of the one that a source's `#` picks. Throws Error.
std::size_t pickTable(const std::vector<TableEntry>& entries, const Source& source);

/// Whether `wanted`, which follows a `#`, names that table more or less.
bool isTableName(std::string_view name, std::string_view wanted);

/// Goes by suffix. Throws an Error that lists the known ones.
const Writer& writerFor(const std::filesystem::path& file);

} // namespace milliard
