#include "core/formats/fits/binary_table.h"
#include "core/formats/fits/fits.h"

#include <algorithm>

namespace milliard::fits {
namespace {

/// The table in the current HDU, if it holds one.
std::optional<TableEntry> tableIn(const MappedFilePtr& file, const Header& header, std::uint64_t dataStart) {
    const std::string extension = header.text("XTENSION");
    const std::string name = header.text("EXTNAME");
    if (extension == "TABLE") {
        return TableEntry{.name = name, .unsupportedKind = "an ASCII FITS table"};
    }
    if ((extension != "BINTABLE" && extension != "A3DTABLE") || header.text("ZIMAGE") == "T") {
        return std::nullopt;
    }
    if (header.text("ZTABLE") == "T") {
        return TableEntry{.name = name, .unsupportedKind = "a tile-compressed FITS table"};
    }
    return TableEntry{name, [file, header, dataStart](const Executor& /*executor*/, const Progress& /*progress*/) {
                          return LoadedTable{mapBinaryTable(file, header, dataStart)};
                      }};
}

/// CFITSIO allocates by TFIELDS, which is an extension's eighth card, without checking it.
void checkColumnCount(std::string_view extension, const std::string& context) {
    constexpr std::size_t cardBytes = 80;
    const std::string card(extension.substr(std::min(7 * cardBytes, extension.size()), cardBytes));
    const double count = card.starts_with("TFIELDS") ? std::strtod(card.c_str() + card.find('=') + 1, nullptr) : 0;
    if (count < 0 || count > mostColumns) {
        fail("{}: TFIELDS is {}, and a FITS table has 0 to {} columns", context, count, mostColumns);
    }
}

class FitsReader : public Reader {
public:
    FormatInfo info() const override { return {"FITS", {".fits", ".fit", ".fts", ".colfits"}}; }

    bool recognises(std::string_view bytes) const override { return bytes.starts_with("SIMPLE  ="); }

    std::vector<TableEntry> tables(const MappedFilePtr& file) const override {
        int status = 0;
        fitsfile* opened = nullptr;
        // The diskfile call takes a name literally, where the others would run what is in its brackets.
        fits_open_diskfile(&opened, file->absolutePath().c_str(), READONLY, &status);
        const File fits(opened);
        check(status, "cannot read " + file->name());

        std::vector<TableEntry> entries;
        std::string_view rest = file->bytes();
        for (int hdu = 0; hdu == 0 || rest.starts_with("XTENSION"); ++hdu) {
            const std::string context = fmt::format("cannot read HDU {} of {}", hdu, file->name());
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
            // Some programs do not pad the last block, or overstate the heap, which is not read.
            const LONGLONG heapBytes = std::clamp<LONGLONG>(header.integer("PCOUNT").value_or(0), 0, dataEnd);
            if (dataEnd > dataStart && dataEnd - heapBytes - std::ssize(file->bytes()) >= LONGLONG{blockBytes}) {
                fail("{}: the file is truncated: it has {} bytes, and this HDU ends at byte {}", context,
                     file->bytes().size(), dataEnd);
            }

            if (auto entry = tableIn(file, header, dataStart)) {
                entries.push_back(std::move(*entry));
            }
            rest = file->bytes().substr(std::min(static_cast<std::size_t>(dataEnd), file->bytes().size()));
        }
        if (entries.empty()) {
            fail("{} is a FITS file that holds no table, only images or headers", file->name());
        }
        return entries;
    }
};

} // namespace

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<FitsReader>();
}

} // namespace milliard::fits
