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
    addLayer("ground", layer("background"), limBelow);
    addLayer("curves", layer("main"));
    setCurrentLayer("curves");
    new PaintedLayer(this, "ground", std::move(below));
    new PaintedLayer(this, "overlay", std::move(above));
    m_aboveSoon.setSingleShot(true);
    m_aboveSoon.callOnTimeout([this] { layer("overlay")->replot(); });
    prepare(*axisRect());
    setAxes({}, {});
}

void PlotCanvas::prepare(QCPAxisRect& frame) {
    frame.setLayer("background");
    frame.setAutoMargins(QCP::msNone);
    frame.setMinimumSize(1, 1);
    for (QCPAxis* axis : frame.axes()) {
        axis->grid()->setVisible(false);
        axis->setVisible(true);
        axis->setLayer("axes");
        axis->setTicks(axis->axisType() == QCPAxis::atBottom || axis->axisType() == QCPAxis::atLeft);
        axis->setTickLength(0, 4);
        axis->setSubTickLength(0, 2);
        axis->setTickLabelPadding(3);
        axis->setNumberFormat("g");
    }
}

QMargins PlotCanvas::margins() const {
    const double line = fontMetrics().height();
    return {qRound((m_room.hasLabels ? 4.6 + m_room.extraLeft : 0.5) * line), qRound((0.5 + m_room.above) * line),
            qRound(m_room.right * line), qRound((m_room.hasLabels ? 2.7 + m_room.extraBelow : 0.5) * line)};
}

QRect PlotCanvas::plotArea() const {
    const QRect area = rect().marginsRemoved(margins());
    return {area.topLeft(), area.size().expandedTo({8, 8})};
}

void PlotCanvas::setAxes(const AxisLook& x, const AxisLook& y) {
    m_across = x.range;
    m_upwards = y.range;
    setPanels({});
    axisRect()->setVisible(true);
    axisRect()->setMargins(margins());
    xAxis->setTickLabelRotation(m_room.extraBelow > 0 ? -35 : 0);
    setFrame(*axisRect(), {plotArea(), x, y});
}

void PlotCanvas::setPanels(const std::vector<Panel>& panels) {
    if (!qFuzzyCompare(bufferDevicePixelRatio(), devicePixelRatioF())) {
        setBufferDevicePixelRatio(devicePixelRatioF());
    }
    axisRect()->setVisible(false);
    for (; m_panels.size() > panels.size(); m_panels.pop_back()) {
        delete m_panels.back();
    }
    while (m_panels.size() < panels.size()) {
        prepare(*m_panels.emplace_back(new QCPAxisRect(this)));
    }
    for (std::size_t index = 0; index < panels.size(); ++index) {
        // They are in no layout, which would do this for them.
        m_panels[index]->setOuterRect(panels[index].area);
        setFrame(*m_panels[index], panels[index]);
        m_panels[index]->update(QCPLayoutElement::upPreparation);
    }
}

void PlotCanvas::setFrame(QCPAxisRect& frame, const Panel& panel) {
    for (QCPAxis* axis : frame.axes()) {
        axis->setBasePen(QPen(Inks(palette()).rule, 0));
    }
    setAxis(*frame.axis(QCPAxis::atBottom), panel.x, panel.area.width());
    setAxis(*frame.axis(QCPAxis::atLeft), panel.y, panel.area.height());
}

void PlotCanvas::setAxis(QCPAxis& axis, const AxisLook& look, int length) {
    const Inks inks(palette());
    const QFont small = smallFont(font());
    const QFontMetrics smallMetrics(small);
    const bool isSlanted = axis.tickLabelRotation() != 0;
    Ticks ticks = look.ticks;
    int widest = 0;
    for (QString& label : ticks.labels) {
        label = isSlanted ? smallMetrics.elidedText(label, Qt::ElideRight,
                                                    qRound(m_room.extraBelow * 2 * fontMetrics().height()))
                          : label;
        widest = std::max(widest, smallMetrics.horizontalAdvance(label));
    }
    const QString remainder = ticks.remainder.isEmpty() ? "" : "  " + ticks.remainder;
    const QFont titleFont = fontMetrics().horizontalAdvance(look.title + remainder) > length ? small : font();
    const QFontMetrics titleMetrics(titleFont);
    const int titleRoom = length - titleMetrics.horizontalAdvance(remainder);
    // The unit goes before any of the name does.
    const QString title =
        titleMetrics.horizontalAdvance(look.title) > titleRoom ? look.title.section(" [", 0, 0) : look.title;
    axis.setLabel(titleMetrics.elidedText(title, Qt::ElideMiddle, titleRoom) + remainder);
    // The vertical title stays at the edge, however wide the labels are.
    axis.setLabelPadding(axis.axisType() == QCPAxis::atLeft ? margins().left() - widest - fontMetrics().height() - 10
                                                            : 2);
    axis.setTicker(QSharedPointer<GivenTicker>::create(std::move(ticks)));
    axis.setRange(look.range.low, look.range.high);
    axis.setRangeReversed(look.range.size() < 0);
    axis.setLabelFont(titleFont);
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

void PlotCanvas::paintPart(QCPPainter& painter, Part part) {
    // The frames lie on the other layers, and nothing in them shows unless they do.
    const auto showOnly = [this](const QString& shown) {
        for (const char* name : {"ground", "curves", "axes", "overlay"}) {
            layer(name)->setVisible(shown.isEmpty() || shown == name);
        }
    };
    showOnly(part == Part::Curves ? "curves" : "axes");
    toPainter(&painter, width(), height());
    showOnly({});
}

} // namespace milliard
