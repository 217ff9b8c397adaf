#include "core/formats/fits/hdus.h"

#include "core/base/error.h"

#include <algorithm>

// CFITSIO parses only single cards. Walking a file, it would allocate by numbers that it has not checked.
namespace milliard::fits {
namespace {

/// Without the heap. It is a double so that it cannot overflow, and is exact for any file that can exist.
double arrayValues(const Header& header) {
    const std::uint64_t axes = header.size("NAXIS");
    // Random groups have a first axis of 0, which does not count.
    const bool hasGroups = header.text("GROUPS") == "T" && header.integer("NAXIS1") == 0;
    double values = axes > 0 ? 1 : 0;
    for (std::uint64_t axis = hasGroups ? 2 : 1; axis <= axes; ++axis) {
        values = std::min(values * static_cast<double>(header.size(fmt::format("NAXIS{}", axis))), 1e30);
    }
    return values;
}

void checkTable(const Header& header) {
    if (const std::uint64_t count = header.size("TFIELDS"); count > mostColumns) {
        fail("{}: TFIELDS is {}, and a FITS table has 0 to {} columns", header.context(), count, mostColumns);
    }
}

} // namespace

bool Hdu::isTable() const {
    const std::string extension = header.text("XTENSION");
    return (extension == "TABLE" || extension == "BINTABLE" || extension == "A3DTABLE") && header.text("ZIMAGE") != "T";
}

std::vector<Hdu> readHdus(const MappedFile& file) {
    const std::string_view bytes = file.bytes();
    std::vector<Hdu> hdus;
    for (std::uint64_t start = 0; hdus.empty() || bytes.substr(start).starts_with("XTENSION");) {
        Hdu& hdu = hdus.emplace_back(
            Hdu{{bytes.substr(start), fmt::format("cannot read HDU {} of {}", hdus.size(), file.name())}});
        const Header& header = hdu.header;
        hdu.dataStart = start + header.bytes();
        if (hdu.isTable()) {
            checkTable(header);
        }
        const auto count = [&](const char* key, double fallback) {
            return header.text(key).empty() ? fallback : static_cast<double>(header.size(key));
        };
        const double bitsPerValue = std::abs(static_cast<double>(header.integer("BITPIX").value_or(0)));
        if (bitsPerValue != 8 && bitsPerValue != 16 && bitsPerValue != 32 && bitsPerValue != 64) {
            fail("{}: BITPIX is '{}', which is no size of a value", header.context(), header.text("BITPIX"));
        }
        const double scale = bitsPerValue / 8 * count("GCOUNT", 1);
        const double arrayBytes = scale * arrayValues(header);
        const auto left = static_cast<double>(bytes.size() - std::min(hdu.dataStart, bytes.size()));
        // Some programs do not pad the last block, or overstate the heap, whose cells are checked one by one.
        if (arrayBytes > left) {
            fail("{}: the file is truncated: it has {} bytes, and this HDU ends at byte {:.0f}", header.context(),
                 bytes.size(), static_cast<double>(hdu.dataStart) + arrayBytes);
        }
        const auto dataBytes = static_cast<std::uint64_t>(std::min(arrayBytes + scale * count("PCOUNT", 0), left));
        start = std::min(hdu.dataStart + inWholeBlocks(dataBytes), bytes.size());
    }
    return hdus;
}

} // namespace milliard::fits
