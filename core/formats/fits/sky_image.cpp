#include "core/formats/fits/sky_image.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/fits/library.h"

#include <algorithm>

namespace milliard {
namespace {

constexpr int mostAxes = 9;
using Sides = std::array<LONGLONG, mostAxes>;

Sides moveToImage(fitsfile* file) {
    for (int number = 1, type = 0, status = 0; fits_movabs_hdu(file, number, &type, &status) == 0; ++number) {
        Sides sides{};
        if (type == IMAGE_HDU && fits_get_img_sizell(file, mostAxes, sides.data(), &status) == 0 && sides[0] > 0 &&
            sides[1] > 0) {
            return sides;
        }
    }
    fail("it holds no image");
}

std::string cardsOf(fitsfile* file) {
    char* cards = nullptr;
    int count = 0;
    int status = 0;
    fits_convert_hdr2str(file, 1, nullptr, 0, &cards, &count, &status);
    fits::check(status, "its header");
    std::string text = cards;
    fits_free_memory(cards, &status);
    return text;
}

Cap capOver(const SkyImage& image) {
    const Box box{{0, static_cast<double>(image.width)}, {0, static_cast<double>(image.height)}};
    const std::optional<Vector3> centre = image.wcs->directionAt({box.x.centre(), box.y.centre()});
    Cap cap{centre.value_or(Vector3{1, 0, 0}), 0};
    for (const double x : {0.0, 0.5, 1.0}) {
        for (const double y : {0.0, 0.5, 1.0}) {
            const std::optional<Vector3> edge = image.wcs->directionAt({box.x.at(x), box.y.at(y)});
            cap.radius = std::max(cap.radius, edge ? angleBetween(*edge, cap.centre) : std::numbers::pi);
        }
    }
    return cap;
}

SkyImage read(const std::filesystem::path& path, const Progress& progress) {
    fitsfile* opened = nullptr;
    int status = 0;
    fits_open_diskfile(&opened, path.c_str(), READONLY, &status);
    fits::check(status, "it is no FITS file that can be read");
    const fits::File file(opened);

    const Sides sides = moveToImage(opened);
    if (sides[0] > limits::imagePixels / sides[1]) {
        fail("it has {} by {} pixels, and the limit is {} in all", sides[0], sides[1], withCommas(limits::imagePixels));
    }
    SkyImage image{static_cast<int>(sides[0]), static_cast<int>(sides[1]), {}, std::make_unique<Wcs>(cardsOf(opened))};
    image.cap = capOver(image);

    float blank = NAN;
    int hasBlanks = 0;
    for (LONGLONG row = 0; row < sides[1]; ++row) {
        progress.throwIfCancelled();
        // It grows with what the file turns out to hold.
        image.pixels.resize(image.pixels.size() + sides[0]);
        fits_read_img(opened, TFLOAT, 1 + row * sides[0], sides[0], &blank, &image.pixels[row * sides[0]], &hasBlanks,
                      &status);
        fits::check(status, "its pixels");
    }

    // A prime, so that the sample keeps to no column.
    const std::size_t stride = image.pixels.size() > 1'000'000 ? 1009 : 7;
    for (std::size_t index = 0; index < image.pixels.size(); index += stride) {
        if (std::isfinite(image.pixels[index])) {
            image.spread.push_back(image.pixels[index]);
        }
    }
    std::ranges::sort(image.spread);
    return image;
}

} // namespace

SkyImage readSkyImage(const std::filesystem::path& file, const Progress& progress) {
    try {
        return read(file, progress);
    } catch (const Error& error) {
        fail("cannot show the image {}: {}", file.filename().string(), error.what());
    }
}

} // namespace milliard
