#pragma once

#include "widgets/views/panels/panels_view.h"

namespace milliard {

/// The same density map for each value or range of a third expression.
class MultiplesView : public PanelsView {
public:
    MultiplesView(Session& session, ViewId id) : PanelsView(session, id) {}
    static void addControls(ViewForm& form);

    Interval range(Direction direction) const override;
    std::vector<PanePtr> panes() override;
    void listBins(BinList& list) const override;

private:
    std::vector<Panel> panels() const override;
    std::size_t fittedAxes() const override { return 2; }
    void ask() override;
    void paintOnData(QPainter& painter, bool isFigure) const override;
    QRectF legendArea() const override { return projection().area.adjusted(0, 1.3 * fontMetrics().height(), 0, 0); }

    Bins partsWanted() const;
    std::vector<Panel> layOut(int count) const;
    QString titleOf(std::int64_t part) const;
    /// Holds for the rows of a panel.
    Expression conditionOf(std::int64_t part) const;

    /// Of the third axis, as they are drawn.
    Bins m_parts;
};

} // namespace milliard
