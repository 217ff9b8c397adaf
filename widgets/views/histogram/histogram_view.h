#pragma once

#include "widgets/views/view.h"

namespace milliard {

class HistogramView : public View {
public:
    HistogramView(Session& session, ViewId id) : View(session, id) {}
    static void addControls(ViewForm& form);

    struct Series {
        /// Empty for the rows beneath all selections.
        std::string selection;
        std::shared_ptr<const Grid> grid;
        /// The rows or weights before the first bar, and in all rows that have a value. Only asked for when needed.
        double before = 0;
        double total = 0;
    };

    /// Null until the first answer.
    const Bins* bins() const { return m_series.empty() ? nullptr : m_series[0].grid->axes.data(); }
    /// Of each bar as it is drawn, before any logarithm.
    std::vector<double> heightsOf(const Series& series) const;
    const std::vector<Series>& series() const { return m_series; }

    /// The vertical range follows the bars, so that of y can only magnify it.
    void look(const Ranges& ranges) override;
    void listBins(BinList& list) const override;
    void goHome() override;

    double snapped(double x) const override;
    Interval brushed(double from, double to) const override;
    Selection selectionOf(const Region& region) const override;

private:
    void ask() override;
    void draw() override;
    QString readoutAt(QPointF pixel) const override;

    Bins binsFor(Interval range) const;
    Interval heightRange(const std::vector<std::vector<double>>& heights) const;
    void trace(QCPCurve& curve, std::span<const double> heights, double floor) const;
    QString heightTitle() const;
    bool peaksAtLeft(std::span<const double> heights) const;

    std::vector<Series> m_series;
    /// Of the axis that they were binned on.
    Digest m_subject;
    double m_magnification = 1;
};

} // namespace milliard
