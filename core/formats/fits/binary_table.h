#pragma once

#include "core/formats/fits/header.h"
#include "core/table/mapped_file.h"
#include "core/table/table.h"

namespace milliard::fits {

/// Maps the BINTABLE whose data begin at `dataStart`, be it row by row or colfits.
Table mapBinaryTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart);

} // namespace milliard::fits
