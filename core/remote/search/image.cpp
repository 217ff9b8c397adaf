#include "core/remote/search/image.h"

#include "core/document/number_table.h"
#include "core/formats/fits/sky_image.h"
#include "core/remote/downloads.h"

namespace milliard::remote {

FetchedImage fetchImage(Engine& engine, const std::string& url, const std::string& title,
                        const std::optional<CutOut>& cutOut, const Progress& progress) {
    RetrievedFile file(engine, url, title + ".fits", cutOut, progress.part(0, 0.9));
    FetchedImage image;
    file.explaining([&] { image.centre = skyPosition(readSkyImage(file.path(), progress.part(0.9, 1)).cap.centre); });
    if (cutOut && !file.isCutOut()) {
        image.warnings.emplace_back("the service offers no cut-out of this image, so it is shown as it came");
    }
    image.file = file.release();
    return image;
}

Engine::Opened keepCentre(Engine& engine, const Executor& executor, const FetchedImage& image, const std::string& title,
                          const Progress& progress) {
    NumberTable centre(title);
    centre.add({.name = "ra", .unit = "deg", .ucd = "pos.eq.ra;meta.main"}, std::array{image.centre.longitude});
    centre.add({.name = "dec", .unit = "deg", .ucd = "pos.eq.dec;meta.main"}, std::array{image.centre.latitude});
    const std::filesystem::path file = std::filesystem::path(image.file).replace_extension(".centre.ecsv");
    centre.write(file, executor, progress);
    return engine.openFirst(file.native(), progress);
}

} // namespace milliard::remote
