#pragma once

#include "core/formats/format.h"

namespace milliard::votable {

std::shared_ptr<const Reader> makeReader();
std::shared_ptr<const Writer> makeWriter();

/// The names and columns of a document's tables, as FITS and Parquet files carry them. Throws Error.
std::vector<TableInfo> describeTables(std::string_view xml);

} // namespace milliard::votable
