#pragma once

#include "core/formats/fits/sky_image.h"
#include "widgets/look/theme.h"
#include "widgets/session/tasks.h"
#include "widgets/views/sky/warp.h"

namespace milliard {

/// The FITS image under a sky view, which is read in the background.
class ImageUnderlay {
public:
    ImageUnderlay(Session& session, std::function<void()> onChange)
        : m_onChange(std::move(onChange)), m_tasks(session) {}

    void follow(const std::optional<ImageSettings>& settings);
    /// Null until it is read.
    const SkyImage* image() const { return m_image.get(); }
    const QString& problem() const { return m_problem; }

    // These need the image.
    Interval limits(const ImageSettings& settings) const;
    /// `windowKey` differs for windows that do.
    DensityLayer layer(const SkyWindow& window, const Digest& windowKey, double pixelRatio, const Inks& inks);
    /// NaN beyond it.
    double valueAt(const Vector3& equatorial) const;

private:
    std::function<void()> m_onChange;
    std::filesystem::path m_file;
    std::shared_ptr<const SkyImage> m_image;
    QString m_problem;
    Digest m_windowKey;
    Warp m_warp;
    std::shared_ptr<const Cells> m_cells;
    Tasks m_tasks;
};

} // namespace milliard
