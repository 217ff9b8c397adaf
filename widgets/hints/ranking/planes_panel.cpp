#include "widgets/hints/ranking/planes_panel.h"

#include "core/insight/ranking/wording.h"
#include "widgets/look/wording.h"

namespace milliard {

PlanesPanel::PlanesPanel(Session& session, const Executor& executor)
    : RankingPanel(session, executor, "Ranking planes") {
    m_isOfSelection->setAccessibleName("Planes of the selection");
    connect(m_isOfSelection, &QCheckBox::toggled, this, [this] { followIfDue(); });
    heading().addWidget(m_isOfSelection);
    setBody(m_planes);
}

void PlanesPanel::follow(const TableState& table) {
    const NamedSelection* selection = session().selection();
    m_isOfSelection->setEnabled(selection != nullptr);
    const std::optional<Expression> where =
        selection != nullptr && m_isOfSelection->isChecked() ? table.where(selection->rows()) : table.where();
    rank(table, where, [this, where](const ranking::Means& means, const Progress& progress, const auto& /*post*/) {
        return std::bind_front(&PlanesPanel::showRanking, this,
                               std::make_shared<const ranking::RankedPlanes>(findPlanes(means, where, {}, progress)));
    });
}

void PlanesPanel::showRanking(const std::shared_ptr<const ranking::RankedPlanes>& ranked) {
    std::vector<Card> cards;
    for (const auto* list : {&ranked->planes, &ranked->copies}) {
        for (const ranking::RankedPlane& plane : *list) {
            cards.push_back(cardOf({ranked, &plane}, list == &ranked->copies));
        }
    }
    m_planes->showCards(std::move(cards));
    m_planes->scrollToTop();
    showSummary(qt(summaryOf(*ranked)));
}

Card PlanesPanel::cardOf(const std::shared_ptr<const ranking::RankedPlane>& plane, bool isCopy) {
    const ViewSettings view = viewOf(plane->x, plane->y);
    const auto paint = [plane, view](QPainter& painter, const QRectF& area, const Inks& inks) {
        const Ramp ramp =
            colourMapNamed(view.density.colourMap).ramp(inks.isDark ? Interval{0.2, 1} : Interval{0.85, 0});
        paintThumbnail(painter, area, plane->thumbnail, ramp, view.x.isFlipped, view.y.isFlipped);
    };
    const QString bits = QString::number(plane->bits, 'f', plane->bits < 0.01 ? 3 : 2);
    return {qt(plane->x.name),
            isCopy ? "copy" : bits,
            qt(plane->y.name),
            QString("%1 and %2 share %3 bits in %4, and their ranks have a correlation of %5.%6")
                .arg(qt(plane->x.name), qt(plane->y.name), bits, rowsText(plane->rows),
                     numberText(plane->correlation, 3), isCopy ? " One is nearly a copy of the other." : ""),
            isCopy,
            paint,
            [this, view] { plot(view); }};
}

} // namespace milliard
