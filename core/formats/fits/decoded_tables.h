#pragma once

#include "core/formats/fits/header.h"
#include "core/formats/format.h"

// The kinds of FITS table that go through the cache. `key` stands for the file and the HDU.
namespace milliard::fits {

LoadedTable openAsciiTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart, const Digest& key,
                           const Progress& progress);

Table openTiledTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart, const Digest& key,
                     const Executor& executor, const Progress& progress);

} // namespace milliard::fits
