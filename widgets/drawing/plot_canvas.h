#pragma once

#include "widgets/drawing/projection.h"
#include "widgets/drawing/ticks.h"

#include <QTimer>
#include <qcustomplot.h>

namespace milliard {

/// Axes and curves by QCustomPlot, between two layers that its owner paints. Its margins do not depend on its labels,
/// so the plot holds still whatever is shown.
class PlotCanvas : public QCustomPlot {
public:
    using Painting = std::function<void(QCPPainter&)>;

    struct AxisLook {
        /// Backwards on a flipped axis.
        Interval range{0, 1};
        Ticks ticks;
        QString title;
    };

    struct Panel {
        QRect area;
        AxisLook x;
        AxisLook y;
    };

    /// In lines of text.
    struct Room {
        double right = 1;
        double above = 0;
        /// For slanted labels.
        double extraBelow = 0;
        /// For long ones.
        double extraLeft = 0;
        /// Without them the plot reaches to the left and bottom edges.
        bool hasLabels = true;
    };

    /// It paints no background of its own. `below` is first, and `above` can be redrawn alone.
    PlotCanvas(Painting below, Painting above, QWidget* parent = nullptr);

    Room& room() { return m_room; }
    QRect plotArea() const;
    Projection projection() const { return {plotArea(), m_across, m_upwards}; }

    void setAxes(const AxisLook& x, const AxisLook& y);
    /// In place of the one pair of axes.
    void setPanels(const std::vector<Panel>& panels);

    /// Replaces all curves with as many empty ones.
    std::vector<QCPCurve*> resetCurves(std::size_t count);

    /// Both wait for the event loop, so that many moves of the hand cost one drawing.
    void redraw() { replot(rpQueuedReplot); }
    void redrawAbove() { m_aboveSoon.start(0); }

    /// For a figure: its curves alone, or its axes.
    enum class Part : std::uint8_t { Curves, Axes };
    void paintPart(QCPPainter& painter, Part part);

private:
    QMargins margins() const;
    static void prepare(QCPAxisRect& frame);
    void setFrame(QCPAxisRect& frame, const Panel& panel);
    void setAxis(QCPAxis& axis, const AxisLook& look, int length);

    Room m_room;
    QTimer m_aboveSoon;
    std::vector<QCPAxisRect*> m_panels;
    Interval m_across{0, 1};
    Interval m_upwards{0, 1};
};

} // namespace milliard
