#include "widgets/views/sky/image_underlay.h"

#include "core/analysis/profile.h"
#include "widgets/look/wording.h"

namespace milliard {

void ImageUnderlay::follow(const std::optional<ImageSettings>& settings) {
    const std::filesystem::path file = settings ? settings->file : "";
    if (std::exchange(m_file, file) == file) {
        return;
    }
    m_image.reset();
    m_cells.reset();
    m_problem.clear();
    if (file.empty()) {
        return;
    }
    m_tasks.start("Reading " + qt(file.filename().string()), [this, file](const Progress& progress) -> Tasks::Sequel {
        std::shared_ptr<const SkyImage> image;
        QString problem;
        try {
            image = std::make_shared<const SkyImage>(readSkyImage(file, progress));
        } catch (const Cancelled&) {
            problem = "The image was not read";
        } catch (const Error& error) {
            problem = qt(error.what());
        }
        return [=, this] {
            if (m_file == file) {
                m_image = image;
                m_problem = problem;
                m_onChange();
            }
        };
    });
}

Interval ImageUnderlay::limits(const ImageSettings& settings) const {
    const std::vector<double>& spread = m_image->spread;
    const Interval usual = spread.empty()
                               ? Interval{0, 1}
                               : Interval{spread[spread.size() / 20], spread[spread.size() - 1 - spread.size() / 1000]};
    return settings.limits.value_or(usual.size() > 0 ? usual : padded(usual));
}

DensityLayer ImageUnderlay::layer(const SkyWindow& window, const Digest& windowKey, double pixelRatio,
                                  const Inks& inks) {
    const SkyImage& image = *m_image;
    if (std::exchange(m_windowKey, windowKey) != windowKey || !m_cells) {
        const Rotation toEquatorial = Rotation::between(window.settings.given, SkyFrame::Equatorial);
        const double leastCosine = std::cos(std::min(1.5 * image.cap.radius, std::numbers::pi));
        // Squares count from one before the first pixel, so that rounding towards zero does no harm.
        const auto squareAt = [&](const Vector3& direction) {
            const Vector3 equatorial = toEquatorial(direction);
            const std::optional<Point> pixel =
                dot(equatorial, image.cap.centre) >= leastCosine ? image.wcs->pixelOf(equatorial) : std::nullopt;
            return pixel ? Point{pixel->x + 1, pixel->y + 1} : Point();
        };
        const double pixelsPerDegree = std::hypot(image.width, image.height) / (2 * image.cap.radius / degree);
        m_warp.update(window, pixelRatio, squareAt, pixelsPerDegree * window.degreesPerPixel() / pixelRatio);
        m_cells = m_warp.sampled(0, [&](Warp::Square square) {
            const bool isInside = square.x >= 1 && square.x <= image.width && square.y >= 1 && square.y <= image.height;
            const float value =
                isInside ? image.pixels[static_cast<std::size_t>(square.y - 1) * image.width + square.x - 1] : NAN;
            return std::isnan(value) ? Cells::absent : std::clamp(value, -1e37F, 1e37F);
        });
    }
    const ImageSettings& settings = *window.settings.image;
    ColourScale scale = ColourScale::make(limits(settings), settings.stretch,
                                          rampThrough({inks.paper, inks.isDark ? Qt::white : Qt::black}), image.spread);
    // The bend that suits counts would turn the sky's noise grey.
    scale.bend = scale.curve == ColourScale::Curve::Asinh ? 12 : scale.bend;
    return {m_cells, scale};
}

double ImageUnderlay::valueAt(const Vector3& equatorial) const {
    const std::optional<Point> pixel = m_image->wcs->pixelOf(equatorial);
    const bool isInside =
        pixel && pixel->x >= 0 && pixel->x < m_image->width && pixel->y >= 0 && pixel->y < m_image->height;
    return isInside
               ? m_image
                     ->pixels[static_cast<std::size_t>(pixel->y) * m_image->width + static_cast<std::size_t>(pixel->x)]
               : NAN;
}

} // namespace milliard
