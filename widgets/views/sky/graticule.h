#pragma once

#include "widgets/drawing/plot_canvas.h"
#include "widgets/look/theme.h"
#include "widgets/views/sky/sky_window.h"

namespace milliard {

/// "RA" and "Dec", or the like.
std::array<QString, 2> coordinateNames(SkyFrame frame);

/// The meridians and parallels in a sky view, their labels, its limb and its scale bar.
class Graticule {
public:
    /// With `isFramed`, labels go on the ticks of a frame instead of into the picture.
    Graticule(const SkyWindow& window, const QFontMetricsF& metrics, bool isFramed);

    /// Their places are shares of the frame's bottom or left side.
    const Ticks& ticks(Direction direction) const { return m_ticks.at(static_cast<std::size_t>(direction)); }
    void paint(QPainter& painter, const Inks& inks) const;

private:
    struct Label {
        QRectF place;
        QString text;
    };

    void addLine(Direction direction, double value, double step, Interval span, double labelledAt);
    void addLabel(Direction direction, const QString& text, const QList<QPolygonF>& lines,
                  std::optional<QPointF> inside);
    void paintScaleBar(QPainter& painter, const Inks& inks) const;

    SkyWindow m_window;
    QFontMetricsF m_metrics;
    bool m_isFramed;
    bool m_isSexagesimal;
    QList<QPolygonF> m_lines;
    std::vector<Label> m_labels;
    std::array<Ticks, 2> m_ticks;
};

} // namespace milliard
