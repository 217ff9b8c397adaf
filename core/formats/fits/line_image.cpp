#include "core/formats/fits/line_image.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/fits/binary_table.h"
#include "core/formats/fits/hdus.h"
#include "core/formats/input.h"
#include "core/table/value.h"

#include <algorithm>
#include <cmath>

namespace milliard {
namespace {

using fits::Header;

bool isLine(const Header& header) {
    const std::string type = uppered(header.text("CTYPE1"));
    const bool isOnSky = type.starts_with("RA--") || type.starts_with("DEC-") ||
                         (type.size() > 4 && (type.substr(1, 4) == "LON-" || type.substr(1, 4) == "LAT-"));
    const std::uint64_t axes = header.size("NAXIS");
    for (std::uint64_t axis = 1; axis <= axes; ++axis) {
        if (header.size(fmt::format("NAXIS{}", axis)) == 0) {
            return false;
        }
    }
    return axes > 0 && !isOnSky && (!header.text("CRVAL1").empty() || type == "MULTISPE");
}

ColumnInfo axisOf(const Header& header) {
    struct Kind {
        std::string_view type;
        const char* name;
        const char* ucd;
    };
    // IRAF calls an axis of wavelengths LINEAR, or nothing.
    static constexpr Kind kinds[]{{"WAVE", "wavelength", "em.wl"}, {"AWAV", "wavelength", "em.wl;obs.atmos"},
                                  {"LINE", "wavelength", "em.wl"}, {"LAMB", "wavelength", "em.wl"},
                                  {"", "wavelength", "em.wl"},     {"FREQ", "frequency", "em.freq"},
                                  {"ENER", "energy", "em.energy"}, {"WAVN", "wavenumber", "em.wavenumber"},
                                  {"TIME", "time", "time"}};
    const std::string type = uppered(header.text("CTYPE1"));
    const Kind* kind = std::ranges::find(kinds, header.integer("DC-FLAG") == 1 ? "" : type.substr(0, 4), &Kind::type);
    ColumnInfo axis{.name = kind != std::end(kinds) ? kind->name : lowered(type),
                    .unit = header.text("CUNIT1"),
                    .ucd = kind != std::end(kinds) ? kind->ucd : ""};
    if (axis.unit.empty() && lowered(header.text("WAT1_001")).find("units=angstrom") != std::string::npos) {
        axis.unit = "Angstrom";
    }
    return axis;
}

/// By FITS WCS's paper III, or by IRAF's DC-FLAG, under which the keywords give decimal logarithms.
std::vector<double> placesOf(const Header& header, std::size_t count) {
    const std::string type = uppered(header.text("CTYPE1"));
    const std::string algorithm = type.size() == 8 && type[4] == '-' ? type.substr(5) : "";
    const std::int64_t irafKind = header.integer("DC-FLAG").value_or(0);
    if (type == "MULTISPE" || irafKind > 1 || (!algorithm.empty() && algorithm != "LOG")) {
        fail("its axis of type '{}' is neither linear nor logarithmic", type);
    }
    const double reference = header.number("CRVAL1", 0);
    const double referencePixel = header.number("CRPIX1", 0);
    const double step = header.number("CD1_1", header.number("CDELT1", 1) * header.number("PC1_1", 1));
    std::vector<double> places(count);
    for (double pixel = 1; double& place : places) {
        const double offset = (pixel++ - referencePixel) * step;
        place = irafKind == 1        ? std::pow(10, reference + offset)
                : algorithm == "LOG" ? reference * std::exp(offset / reference)
                                     : reference + offset;
    }
    if (step == 0 || !std::isfinite(places.front() + places.back())) {
        fail("the keywords of its axis make no sense");
    }
    return places;
}

LineImage readLine(const MappedFilePtr& file, const fits::Hdu& hdu) {
    const Header& header = hdu.header;
    const std::uint64_t count = header.size("NAXIS1");
    if (count > limits::lineRows) {
        fail("it has {} points, and the limit is {}", withCommas(static_cast<std::int64_t>(count)),
             withCommas(limits::lineRows));
    }
    LineImage image{
        axisOf(header), placesOf(header, count), {.name = "flux", .unit = header.text("BUNIT"), .ucd = "phot.flux"}};
    const Table row = fits::mapImageRow(file, header, hdu.dataStart);
    ChunkBuffer buffer;
    const Chunk values = row.columns.at(0)->read({0, count}, buffer);
    for (std::size_t index = 0; index < count; ++index) {
        image.values.push_back(toDouble(valueAt(values, index)));
    }
    row.checkIntact();
    if (header.integer("NAXIS2").value_or(1) > 1 || header.integer("NAXIS3").value_or(1) > 1) {
        image.warnings.emplace_back("the image has several rows, of which this is the first");
    }
    return image;
}

} // namespace

std::optional<LineImage> readLineImage(const std::filesystem::path& file, const Progress& progress) {
    const Input input(file);
    if (!input.start().starts_with("SIMPLE  =")) {
        return std::nullopt;
    }
    const MappedFilePtr contents = input.contents(Input::Keep::No, progress);
    const std::vector<fits::Hdu> hdus = fits::readHdus(*contents);
    const auto first =
        std::ranges::find_if(hdus, [](const fits::Hdu& hdu) { return hdu.isTable() || isLine(hdu.header); });
    return first == hdus.end() || first->isTable() ? std::nullopt : std::optional(readLine(contents, *first));
}

} // namespace milliard
