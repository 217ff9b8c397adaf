#include "core/document/first_views.h"
#include "core/document/sky_columns.h"
#include "core/document/views/view_reader.h"
#include "core/sky/healpix.h"

namespace milliard {
namespace {

ViewSettings suggestSky(const ViewKind::Start& start) {
    const std::optional<ViewSettings> usual = usualSkyView(start.scope);
    return usual ? *usual : skyView(start.scope, start.columns[0], start.columns[1]);
}

void readSkyAxes(ViewReader& reader) {
    Words& words = reader.words();
    ViewSettings& view = reader.view();
    if (words.take("x")) {
        view.x = reader.axis();
        words.expect("y");
        view.y = reader.axis();
    } else if (words.take("cells")) {
        const Expression numbers = reader.expression();
        words.expect("order");
        const Expression order = Expression::literal(words.whole("an order", 0, healpix::finestOrder));
        const Expression cells = words.take("ring") ? Expression::call("ring_to_nested", {order, numbers}) : numbers;
        view.x = {Expression::call("healpix_lon", {order, cells})};
        view.y = {Expression::call("healpix_lat", {order, cells})};
    } else {
        const std::optional<ViewSettings> usual = usualSkyView(reader.scope());
        view =
            usual ? *usual
                  : throw Error("the table has no columns that look like a position; name them, as in: sky x ra y dec");
    }
    view.x.expression = inDegrees(reader.scope(), view.x.expression);
    view.y.expression = inDegrees(reader.scope(), view.y.expression);
    view.sky.given = frameOf(reader.scope(), view.x.expression);
}

void readSky(ViewReader& reader) {
    readSkyAxes(reader);
    Words& words = reader.words();
    SkySettings& sky = reader.view().sky;
    std::optional<SkyFrame> shown;
    std::optional<SkyProjection> projection;
    reader.readOptions([&] {
        if (words.take("given")) {
            sky.given = static_cast<SkyFrame>(words.choice(skyFrameNames));
        } else if (words.take("frame")) {
            shown = static_cast<SkyFrame>(words.choice(skyFrameNames));
        } else if (words.take("projection")) {
            projection = static_cast<SkyProjection>(words.choice(skyProjectionNames));
        } else if (words.take("no-grid")) {
            sky.hasGrid = false;
        } else if (words.take("image")) {
            sky.image = {words.next("a FITS file")};
        } else if (sky.image && words.take("image-stretch")) {
            sky.image->stretch = reader.stretch();
        } else if (sky.image && words.take("image-limits")) {
            sky.image->limits = reader.interval();
        } else {
            return false;
        }
        return true;
    });
    sky.shown = shown.value_or(sky.given);
    // An all-sky chart would shear an image.
    sky.projection = projection.value_or(sky.image ? SkyProjection::Globe : sky.projection);
}

std::string writeSky(const ViewSettings& view) {
    const SkySettings& sky = view.sky;
    std::string words =
        fmt::format(" given {} frame {} projection {}{}", scriptName(skyFrameNames, sky.given),
                    scriptName(skyFrameNames, sky.shown), scriptName(skyProjectionNames, sky.projection),
                    scriptFlag(!sky.hasGrid, "no-grid"));
    if (const std::optional<ImageSettings>& image = sky.image) {
        words += scriptOption("image", image->file.string()) +
                 scriptOption("image-stretch", std::string(stretchName(image->stretch))) +
                 (image->limits ? fmt::format(" image-limits {} {}", image->limits->low, image->limits->high) : "");
    }
    return words;
}

void checkSky(const ViewSettings& view) {
    if (std::ranges::any_of(view.layers,
                            [](const LayerSettings& layer) { return layer.kind != LayerSettings::Kind::Clumps; })) {
        fail("the only layers of a sky view are clumps");
    }
}

} // namespace

constexpr ViewKind kinds::sky{
    .name = "sky",
    .title = "Sky view",
    .captions = {"lon", "lat"},
    .hasScales = false,
    .takesLayers = true,
    .colouring = ViewKind::Colouring::Anything,
    .suggest = suggestSky,
    .read = readSky,
    .write = writeSky,
    .check = checkSky,
};

} // namespace milliard
