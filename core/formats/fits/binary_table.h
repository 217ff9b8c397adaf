#pragma once

#include "core/formats/fits/fields.h"
#include "core/table/column_cache.h"

namespace milliard::fits {

/// Where a table's cells lie.
struct Storage {
    MappedFilePtr file;
    std::uint64_t start = 0;
    std::int64_t rows = 0;
    std::uint64_t heapStart = 0;
};

Table mapFields(const Storage& storage, const Header& header, const std::vector<Field>& fields);

/// Of the BINTABLE whose data begin at `dataStart`, as its header gives it.
Storage storageOf(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart);

/// Maps that BINTABLE, be it row by row or colfits.
LoadedTable mapBinaryTable(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart,
                           bool allowsColfits);

/// Maps an image of one axis as a column.
Table mapImageRow(const MappedFilePtr& file, Header header, std::uint64_t dataStart);

} // namespace milliard::fits
