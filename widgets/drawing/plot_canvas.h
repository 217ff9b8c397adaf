#pragma once

#include "widgets/drawing/projection.h"
#include "widgets/drawing/ticks.h"

#include <qcustomplot.h>

namespace milliard {

/// Axes and curves by QCustomPlot, between two layers that its owner paints. Its margins do not depend on its labels,
/// so the plot holds still whatever is shown.
class PlotCanvas : public QCustomPlot {
public:
    using Painting = std::function<void(QPainter&)>;

    struct AxisLook {
        /// Backwards on a flipped axis.
        Interval range{0, 1};
        Ticks ticks;
        QString title;
    };

    /// It paints no background of its own. `below` is first, and `above` can be redrawn alone.
    PlotCanvas(Painting below, Painting above, QWidget* parent = nullptr);

    /// In lines of text.
    void setRoom(double right, double extraBelow);
    QRect plotArea() const;
    Projection projection() const { return {plotArea(), m_across, m_upwards}; }

    void setAxes(const AxisLook& x, const AxisLook& y);

    /// Replaces all curves with as many empty ones.
    std::vector<QCPCurve*> resetCurves(std::size_t count);

    void redraw() { replot(rpQueuedReplot); }
    void redrawAbove();

private:
    QMargins margins() const;
    void setAxis(QCPAxis& axis, const AxisLook& look, int length);

    double m_roomRight = 1;
    double m_roomBelow = 0;
    Interval m_across{0, 1};
    Interval m_upwards{0, 1};
};

} // namespace milliard
