#pragma once

#include "widgets/views/panels/panels_view.h"

namespace milliard {

/// Every pair of some expressions, under a diagonal of their histograms.
class CornerView : public PanelsView {
public:
    CornerView(Session& session, ViewId id) : PanelsView(session, id) {}

    std::vector<PanePtr> panes() override;
    void listBins(BinList& list) const override;

private:
    std::vector<Panel> panels() const override;
    void ask() override;
    void paintOnData(QPainter& painter, bool isFigure) const override;
    QRectF legendArea() const override;

    /// Of each layer, one for each axis.
    std::vector<std::pair<std::string, std::vector<GridPtr>>> m_histograms;
};

} // namespace milliard
