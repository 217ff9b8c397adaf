#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace milliard::test {

/// Opens `bytes` as a file if the reader of that name takes them, and reads its values. Only an Error may come of it.
void openAndRead(std::string_view bytes, std::string_view format, std::string_view options = {});

} // namespace milliard::test
