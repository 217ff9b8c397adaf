#pragma once

#include "core/formats/fits/header.h"
#include "core/table/mapped_file.h"

namespace milliard::fits {

struct Hdu {
    Header header;
    std::uint64_t dataStart = 0;

    bool isTable() const;
};

/// At least one. Throws Error if a header makes no sense or the file is truncated.
std::vector<Hdu> readHdus(const MappedFile& file);

} // namespace milliard::fits
