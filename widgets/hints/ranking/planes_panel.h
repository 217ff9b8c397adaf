#pragma once

#include "core/insight/ranking/planes.h"
#include "widgets/hints/ranking/ranking_panel.h"

#include <QCheckBox>

namespace milliard {

/// The pairs of columns that have the most structure, in all rows or in the current selection.
class PlanesPanel : public RankingPanel {
public:
    PlanesPanel(Session& session, const Executor& executor);

private:
    void follow(const TableState& table) override;
    void clearCards() override { m_planes->showCards({}); }

    void showRanking(const std::shared_ptr<const ranking::RankedPlanes>& ranked);
    Card cardOf(const std::shared_ptr<const ranking::RankedPlane>& plane, bool isCopy);

    QCheckBox* m_isOfSelection = new QCheckBox("Only the selection");
    CardGrid* m_planes = new CardGrid("Ranked planes", CardGrid::Shape::Planes);
};

} // namespace milliard
