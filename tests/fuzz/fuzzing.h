#pragma once

#include "core/table/table.h"

#include <cstddef>
#include <cstdint>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace milliard::test {

/// Opens `bytes` as a file if the reader of that name takes them, and reads its values. Only an Error may come of it.
void openAndRead(std::string_view bytes, std::string_view format, std::string_view options = {});

/// Three rows of extremes, in the columns x, n, u, t, ok, s and v.
Table awkwardTable();

} // namespace milliard::test
