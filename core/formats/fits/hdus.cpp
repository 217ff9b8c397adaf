#include "core/formats/fits/hdus.h"

#include "core/base/error.h"

#include <algorithm>

namespace milliard::fits {
namespace {

/// CFITSIO allocates by TFIELDS, which is an extension's eighth card, without checking it.
void checkColumnCount(std::string_view extension, const std::string& context) {
    constexpr std::size_t cardBytes = 80;
    const std::string card(extension.substr(std::min(7 * cardBytes, extension.size()), cardBytes));
    const double count = card.starts_with("TFIELDS") ? std::strtod(card.c_str() + card.find('=') + 1, nullptr) : 0;
    if (count < 0 || count > mostColumns) {
        fail("{}: TFIELDS is {}, and a FITS table has 0 to {} columns", context, count, mostColumns);
    }
}

} // namespace

std::vector<Hdu> readHdus(const MappedFile& file) {
    int status = 0;
    fitsfile* opened = nullptr;
    // It only reads them, and keeps the addresses of these two.
    void* bytes = const_cast<char*>(file.bytes().data());
    std::size_t size = file.bytes().size();
    fits_open_memfile(&opened, "table", READONLY, &bytes, &size, 0, nullptr, &status);
    const File fits(opened);
    check(status, "cannot read " + file.name());

    std::vector<Hdu> hdus;
    std::string_view rest = file.bytes();
    for (int hdu = 0; hdu == 0 || rest.starts_with("XTENSION"); ++hdu) {
        const std::string context = fmt::format("cannot read HDU {} of {}", hdu, file.name());
        checkColumnCount(rest, context);
        LONGLONG dataStart = 0;
        LONGLONG dataEnd = 0;
        fits_movabs_hdu(fits.get(), hdu + 1, nullptr, &status);
        fits_get_hduaddrll(fits.get(), nullptr, &dataStart, &dataEnd, &status);
        check(status, context);
        if (dataEnd < dataStart) {
            fail("{}: its header gives an impossible size", context);
        }
        const Header header(fits, context);
        // Some programs do not pad the last block, or overstate the heap, whose cells are checked one by one.
        const LONGLONG heapBytes = std::clamp<LONGLONG>(header.integer("PCOUNT").value_or(0), 0, dataEnd);
        if (dataEnd > dataStart && dataEnd - heapBytes - std::ssize(file.bytes()) >= LONGLONG{blockBytes}) {
            fail("{}: the file is truncated: it has {} bytes, and this HDU ends at byte {}", context,
                 file.bytes().size(), dataEnd);
        }

        hdus.push_back({header, static_cast<std::uint64_t>(dataStart)});
        rest = file.bytes().substr(std::min(static_cast<std::size_t>(dataEnd), file.bytes().size()));
    }
    return hdus;
}

} // namespace milliard::fits
