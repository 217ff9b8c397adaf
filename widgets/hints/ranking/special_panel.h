#pragma once

#include "core/insight/ranking/special.h"
#include "widgets/hints/ranking/ranking_panel.h"

namespace milliard {

/// The columns and the pairs in which the current selection differs most from the rest.
class SpecialPanel : public RankingPanel {
public:
    SpecialPanel(Session& session, const Executor& executor);

private:
    void follow(const TableState& table) override;
    void clearCards() override;

    void showRanking(const std::shared_ptr<const ranking::Special>& special);
    Card cardOf(const std::shared_ptr<const ranking::SpecialColumn>& column);
    Card cardOf(const std::shared_ptr<const ranking::SpecialPair>& pair);

    CardGrid* m_columns = new CardGrid("Special columns", CardGrid::Shape::Histograms);
    CardGrid* m_pairs = new CardGrid("Special pairs", CardGrid::Shape::Planes);
    QColor m_colour;
};

} // namespace milliard
