#pragma once

#include "core/formats/format.h"

namespace milliard::votable {

std::shared_ptr<const Reader> makeReader();
std::shared_ptr<const Writer> makeWriter();

/// The names and columns of a document's tables, as FITS and Parquet files carry them. Throws Error.
std::vector<TableInfo> describeTables(std::string_view xml);

/// What a service says of its own reply.
struct Verdict {
    bool hasOverflowed = false;
    std::optional<std::string> error;
    std::size_t tables = 0;
};

/// Throws Error unless `xml` is a whole VOTable.
Verdict verdictOf(std::string_view xml, std::string_view name, const Progress& progress);

} // namespace milliard::votable
