#pragma once

#include "core/script/figure.h"
#include "widgets/views/view.h"

namespace milliard {

/// The file appears whole or not at all. Throws Error.
void savePng(const QImage& image, const std::filesystem::path& file);

/// A figure's views, laid out and binned for its size off the screen.
class FigureViews {
public:
    FigureViews(Session& session, script::Figure figure);

    const View& first() const { return *m_views[0]; }
    /// Once the views have all their answers. Throws Error if any part of them is missing.
    void write(const Executor& executor) const;

private:
    script::Figure m_figure;
    /// The file's pixels to each of a view's.
    double m_scale;
    QSize m_size;
    std::vector<std::unique_ptr<View>> m_views;
    std::vector<QPoint> m_places;
};

} // namespace milliard
