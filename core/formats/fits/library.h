#pragma once

#include <fitsio.h>

#include <memory>
#include <string>

namespace milliard::fits {

/// Headers and data both fill whole blocks.
inline constexpr std::size_t blockBytes = 2880;
inline constexpr std::size_t mostColumns = 999;

constexpr std::uint64_t inWholeBlocks(std::uint64_t bytes) {
    return (bytes + blockBytes - 1) / blockBytes * blockBytes;
}

/// Our own column keyword, which marks an int64 column as times and gives their unit as numpy spells it.
inline constexpr std::string_view timeKeyword = "TTICK";

struct FileCloser {
    void operator()(fitsfile* file) const;
};

using File = std::unique_ptr<fitsfile, FileCloser>;

/// Unless CFITSIO's `status` is 0, throws an Error that starts with `context`.
void check(int status, const std::string& context);

} // namespace milliard::fits
