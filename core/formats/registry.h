#pragma once

#include "core/formats/format.h"

namespace milliard {

struct Format {
    std::shared_ptr<const Reader> reader;
    /// Empty if the format is only read.
    std::shared_ptr<const Writer> writer;
};

const std::vector<Format>& allFormats();

/// Goes by content. Throws an Error that says what the file is instead.
const Reader& readerFor(const MappedFile& file);

/// Goes by suffix. Throws an Error that lists the known ones.
const Writer& writerFor(const std::filesystem::path& file);

} // namespace milliard
