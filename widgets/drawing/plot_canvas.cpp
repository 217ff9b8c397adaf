#include "widgets/drawing/plot_canvas.h"

#include "widgets/look/theme.h"

namespace milliard {
namespace {

class PaintedLayer : public QCPLayerable {
public:
    PaintedLayer(QCustomPlot* plot, const QString& layer, PlotCanvas::Painting painting)
        : QCPLayerable(plot, layer), m_painting(std::move(painting)) {}

protected:
    QRect clipRect() const override { return mParentPlot->viewport(); }
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}

    void draw(QCPPainter* painter) override {
        // QCustomPlot shifts everything by half a pixel for its own thin lines.
        painter->setTransform(QTransform::fromScale(painter->transform().m11(), painter->transform().m22()));
        m_painting(*painter);
    }

private:
    PlotCanvas::Painting m_painting;
};

class GivenTicker : public QCPAxisTicker {
public:
    explicit GivenTicker(Ticks ticks) : m_ticks(std::move(ticks)) {}

    void generate(const QCPRange& /*range*/, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/,
                  QVector<double>& places, QVector<double>* minorPlaces, QVector<QString>* labels) override {
        places = m_ticks.places;
        if (minorPlaces != nullptr) {
            *minorPlaces = m_ticks.minorPlaces;
        }
        if (labels != nullptr) {
            *labels = m_ticks.labels;
        }
    }

private:
    Ticks m_ticks;
};

} // namespace

PlotCanvas::PlotCanvas(Painting below, Painting above, QWidget* parent) : QCustomPlot(parent) {
    setAttribute(Qt::WA_OpaquePaintEvent, false);
    setBackground(QBrush(Qt::NoBrush));
    new PaintedLayer(this, "background", std::move(below));
    new PaintedLayer(this, "overlay", std::move(above));
    axisRect()->setAutoMargins(QCP::msNone);
    axisRect()->setMinimumSize(1, 1);
    for (QCPAxis* axis : axisRect()->axes()) {
        axis->grid()->setVisible(false);
        axis->setVisible(true);
        axis->setTicks(axis == xAxis || axis == yAxis);
        axis->setTickLength(0, 4);
        axis->setSubTickLength(0, 2);
        axis->setTickLabelPadding(3);
        axis->setNumberFormat("g");
    }
    setAxes({}, {});
}

void PlotCanvas::setRoom(double right, double extraBelow) {
    m_roomRight = right;
    m_roomBelow = extraBelow;
}

QMargins PlotCanvas::margins() const {
    const double line = fontMetrics().height();
    return {qRound(4.6 * line), qRound(0.5 * line), qRound(m_roomRight * line), qRound((2.7 + m_roomBelow) * line)};
}

QRect PlotCanvas::plotArea() const {
    const QRect area = rect().marginsRemoved(margins());
    return {area.topLeft(), area.size().expandedTo({8, 8})};
}

void PlotCanvas::setAxes(const AxisLook& x, const AxisLook& y) {
    m_across = x.range;
    m_upwards = y.range;
    axisRect()->setMargins(margins());
    if (!qFuzzyCompare(bufferDevicePixelRatio(), devicePixelRatioF())) {
        setBufferDevicePixelRatio(devicePixelRatioF());
    }
    const Inks inks(palette());
    for (QCPAxis* axis : axisRect()->axes()) {
        axis->setBasePen(QPen(inks.rule, 0));
    }
    xAxis->setTickLabelRotation(m_roomBelow > 0 ? -35 : 0);
    setAxis(*xAxis, x, plotArea().width());
    setAxis(*yAxis, y, plotArea().height());
}

void PlotCanvas::setAxis(QCPAxis& axis, const AxisLook& look, int length) {
    const Inks inks(palette());
    QFont small = font();
    small.setPointSizeF(font().pointSizeF() * 0.88);
    const QFontMetrics smallMetrics(small);
    const bool isSlanted = axis.tickLabelRotation() != 0;
    Ticks ticks = look.ticks;
    int widest = 0;
    for (QString& label : ticks.labels) {
        label = isSlanted
                    ? smallMetrics.elidedText(label, Qt::ElideRight, qRound(m_roomBelow * 2 * fontMetrics().height()))
                    : label;
        widest = std::max(widest, smallMetrics.horizontalAdvance(label));
    }
    const QString remainder = ticks.remainder.isEmpty() ? "" : "  " + ticks.remainder;
    axis.setLabel(
        fontMetrics().elidedText(look.title, Qt::ElideMiddle, length - fontMetrics().horizontalAdvance(remainder)) +
        remainder);
    // The vertical title stays at the edge, however wide the labels are.
    axis.setLabelPadding(&axis == yAxis ? margins().left() - widest - fontMetrics().height() - 10 : 2);
    axis.setTicker(QSharedPointer<GivenTicker>::create(std::move(ticks)));
    axis.setRange(look.range.low, look.range.high);
    axis.setRangeReversed(look.range.size() < 0);
    axis.setLabelFont(font());
    axis.setLabelColor(inks.text);
    axis.setTickLabelFont(small);
    axis.setTickLabelColor(inks.faint);
    axis.setTickPen(QPen(inks.faint, 0));
    axis.setSubTickPen(QPen(inks.rule, 0));
}

std::vector<QCPCurve*> PlotCanvas::resetCurves(std::size_t count) {
    clearPlottables();
    std::vector<QCPCurve*> curves(count);
    std::ranges::generate(curves, [this] { return new QCPCurve(xAxis, yAxis); });
    return curves;
}

void PlotCanvas::redrawAbove() {
    layer("overlay")->replot();
}

} // namespace milliard
