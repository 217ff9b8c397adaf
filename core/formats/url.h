#pragma once

#include "core/formats/format.h"

namespace milliard {

/// Downloads the file. The copy lies in the cache's folder for as long as one of its tables is open.
std::vector<TableEntry> tablesAtUrl(const std::string& url, const ReadContext& context);

} // namespace milliard
