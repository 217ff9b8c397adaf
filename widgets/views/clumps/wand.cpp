#include "widgets/views/clumps/wand.h"

#include "widgets/views/clumps/clump_marks.h"
#include "widgets/views/maps/map_view.h"

namespace milliard {
namespace {

/// It changes with all that the history records, but for zooms.
Digest historyKeyOf(const Document& document) {
    const std::vector<Document::Note>& notes = document.steps()[document.presentStep()].notes;
    return Digest().with(document.presentStep()).with(std::ranges::count(notes, ViewId{}, &Document::Note::view));
}

} // namespace

void Wand::clickAt(QPointF pixel, Combine how) {
    Session& session = m_view.session();
    const auto* map = dynamic_cast<const MapView*>(&m_view);
    if (map == nullptr) {
        emit session.informed("The wand works in density maps and sky views.");
        return;
    }
    const PanePtr pane = m_view.paneAt(pixel);
    const std::optional<ClumpMarks::Mark> mark = map->clumpMarks().markAt(pixel);
    const clumps::Click click{mark ? mark->peak.centre : pane->placeAt(pixel), pane->projection().pixelSize(),
                              mark ? std::optional(mark->peak) : std::nullopt};
    // A cut can only take rows of the selection that it refines, so those are the ones to look at.
    const std::string among = session.selection() != nullptr ? session.selection()->refines : "";
    const clumps::Scene scene = clumpSceneOf(m_view, mark ? mark->where : m_view.table().whereIn(among));

    m_held.reset();
    if (how == Combine::Replace) {
        m_tasks.dropAll();
    }
    m_tasks.start(
        "Outlining the clump",
        [this, &session, scene, click, how, place = pane->placeAt(pixel)](const Progress& progress) -> Tasks::Sequel {
            return [this, &session, how, place, caught = clumps::catchClump(session.engine(), scene, click, progress)] {
                // A drag that has begun since then has the last word.
                if (!session.document().isProvisional()) {
                    m_held =
                        Held{caught, place, session.selector(how, "Select Clump"), session.document().presentStep()};
                    applyLevel();
                }
            };
        });
}

void Wand::applyLevel() {
    Session& session = m_view.session();
    const Command command = m_held->select(Selection(m_held->caught.at(level())));
    {
        // Nobody need see the selection go and come back.
        const QSignalBlocker blocker(session);
        session.document().stepTo(m_held->stepBefore);
    }
    session.run(command);
    if (m_held) {
        m_held->workspace = session.workspace();
        m_held->history = historyKeyOf(session.document());
    }
    m_view.canvas().redrawAbove();
}

bool Wand::holdsClump() const {
    Session& session = m_view.session();
    return m_held && m_held->history == historyKeyOf(session.document()) &&
           m_held->workspace.tables == session.workspace().tables &&
           m_held->workspace.views == session.workspace().views;
}

QRectF Wand::boundsAt(int level, const Pane& pane) const {
    QRectF bounds;
    for (const QPolygonF& line : pane.linesOf(m_held->caught.at(level))) {
        bounds |= line.boundingRect();
    }
    return bounds;
}

bool Wand::turn(QPointF pixel, double notches) {
    constexpr double slack = 16;
    const PanePtr pane = m_view.paneAt(pixel);
    if (!holdsClump() || !pane->area().contains(pixel)) {
        return false;
    }
    // An outline that shrinks must not leave the mouse behind, or the next notch would zoom.
    const bool isAtClick = QLineF(pixel, pane->pixelOf(m_held->click).value_or(QPointF(-1e6, 0))).length() <= slack;
    if (!isAtClick && !boundsAt(std::max(level(), 0), *pane).adjusted(-slack, -slack, slack, slack).contains(pixel)) {
        return false;
    }
    m_held->click = pane->placeAt(pixel);
    const int before = level();
    m_held->level = std::clamp<double>(m_held->level + notches, m_held->caught.lowest, m_held->caught.highest());
    if (level() != before) {
        applyLevel();
    }
    return true;
}

void Wand::letGo() {
    m_tasks.dropAll();
    if (std::exchange(m_held, std::nullopt)) {
        m_view.canvas().redrawAbove();
    }
}

void Wand::paint(QPainter& painter, const Pane& pane) const {
    if (!holdsClump()) {
        return;
    }
    const clumps::Catch& caught = m_held->caught;
    const char* remark = level() == caught.saddle                    ? ", at the saddle"
                         : caught.saddle && level() > *caught.saddle ? ", past the saddle"
                         : level() == caught.highest()               ? ", the widest"
                                                                     : "";
    const QString text = QString("Level %1%2 · scroll over it · Ctrl+scroll zooms")
                             .arg(QString::number(level()).replace('-', u'−'), remark);
    const Inks inks(m_view.palette());
    const bool isClumpLow = boundsAt(0, pane).center().y() > pane.area().bottom() - 40;
    painter.save();
    painter.setFont(smallFont(m_view.font()));
    paintChip(painter, pane.area(), Qt::AlignRight | (isClumpLow ? Qt::AlignTop : Qt::AlignBottom), text, inks.text,
              inks);
    painter.restore();
}

} // namespace milliard
