#pragma once

#include "core/document/bar_charts.h"
#include "widgets/views/view.h"

namespace milliard {

/// A bar chart for each of some keys. A click or a drag over bars selects their rows.
class DashboardView : public View {
public:
    DashboardView(Session& session, ViewId id) : View(session, id) {}
    static void addControls(ViewForm& form);
    static void addNew(Session& session, Asker& asker);

    /// Empty until there are some for the present keys.
    std::span<const BarChart> charts() const {
        return std::span(m_charts).first(
            m_keys == axesKey() && status().state != ViewStatus::State::Failed ? m_charts.size() : 0);
    }
    /// The whole line of a bar, with its label.
    QRectF lineOf(std::size_t chart, std::size_t bar) const;

    std::vector<PanePtr> panes() override;
    Interval range(Direction /*direction*/) const override { return {0, 1}; }
    QString ownSelecting() const override {
        return "Click or drag over bars to select. Shift adds, Ctrl subtracts, both intersect.";
    }
    void goHome() override;
    void listBins(BinList& list) const override;
    void pickAt(QPointF pixel, Qt::KeyboardModifiers modifiers) override;
    std::optional<Drag> grabAt(QPointF pixel, Qt::KeyboardModifiers modifiers) override;
    /// Moves the bars under `pixel` up by a share of their chart's height.
    void scroll(QPointF pixel, double share);

private:
    /// Where the parts of one chart are.
    struct Frame {
        QRectF heading;
        QRectF lines;
        double pitch = 1;
        double scrolled = 0;
    };

    struct Spot {
        std::size_t chart = 0;
        std::size_t bar = 0;
    };

    std::vector<AxisSettings> studiedAxes() const override { return {}; }
    void ask() override;
    void draw() override;
    void paintOnData(QPainter& painter, bool isFigure) const override;
    QString readoutAt(QPointF pixel) const override;
    QRectF legendArea() const override { return {}; }

    Frame frameOf(std::size_t chart) const;
    std::optional<Spot> spotAt(QPointF pixel) const;
    /// The nearest.
    std::size_t barAt(std::size_t chart, double y) const;
    void paintChart(QPainter& painter, std::size_t index) const;
    void paintLegendLine(QPainter& painter) const;
    static QString barLabel(const BarChart& chart, std::size_t bar);
    QString heightText(double height) const;

    std::vector<BarChart> m_charts;
    /// The selections of the charts' series; the first has no name.
    std::vector<std::string> m_layers;
    Digest m_keys;
    bool m_knowsSizes = false;
    /// In pixels, for each chart.
    std::map<std::size_t, double> m_scrolled;
};

} // namespace milliard
