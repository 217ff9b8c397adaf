#pragma once

#include "widgets/drawing/colour_bar.h"
#include "widgets/drawing/markers.h"
#include "widgets/views/maps/map_layer.h"
#include "widgets/views/view.h"

#include <QToolButton>

namespace milliard {

/// A view whose bins have colours, and the colour bar that explains and changes them.
class ColouredView : public View {
public:
    Interval colourLimits() const { return m_colourBar.scale.limits; }
    void toggleColourLock();
    std::optional<Drag> grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers) override;

protected:
    ColouredView(Session& session, ViewId id);

    struct Shading {
        bool isCount = true;
        /// Selections lie over it.
        bool isMuted = false;
        bool isMarkers = false;
        std::optional<double> middle;
    };
    /// For the rows beneath all selections. `spread` is a sorted sample of their bins' values.
    ColourScale baseScale(std::span<const double> spread, Shading shading) const;
    ColourScale selectionScale(std::span<const double> spread, const QColor& colour) const;
    /// The view's own label takes the title's place. A scale without a ramp hides the bar.
    void showColourBar(const ColourScale& scale, const QString& title, bool isWhole);
    /// In the bar's place.
    void showColourKey(std::vector<LegendEntry> key);
    void paintBesideData(QPainter& painter, bool isFigure) const override;
    /// Such as "pmra 19.9", with the digits that a pixel of `pixelSize` resolves.
    QString coordinateText(Direction direction, double coordinate, double pixelSize) const;
    /// Such as "412 rows here".
    static QString countsText(const std::string& selection, double count);
    static void listPatch(BinList& list, std::span<const MapLayer> layers, std::size_t patch, const ViewSettings& view);

private:
    Command withColourLimits(std::optional<Interval> limits) const;

    ColourBar m_colourBar;
    std::vector<LegendEntry> m_key;
    QToolButton* m_padlock;
};

/// A few extreme bins must not use up the colours.
Interval limitsFor(std::span<const double> spread, bool isCount);

} // namespace milliard
