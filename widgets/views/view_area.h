#pragma once

#include "core/script/stage.h"
#include "widgets/views/view_frame.h"

#include <QGridLayout>

#include <set>

namespace milliard {

/// How so many views share an area. The last takes what is left of its row.
struct Tiling {
    explicit Tiling(int views)
        : count(views), columns(std::max(qCeil(std::sqrt(count)), 1)), rows((count + columns - 1) / columns) {}

    QRect cellsOf(int index) const {
        return {index % columns, index / columns, index + 1 == count ? columns - index % columns : 1, 1};
    }

    int count;
    int columns;
    int rows;
};

/// Keeps a frame for each of the document's views, and tiles those of the current table.
class ViewArea : public QWidget {
    Q_OBJECT

public:
    explicit ViewArea(Session& session);

    /// Null if there is none.
    ViewFrame* frame(ViewId id) const;
    View* currentView() const;
    /// The one under the mouse, or else the current one.
    View* watchedView() const;

    bool isMaximised(ViewId id) const { return m_maximised == id; }
    bool isDetached(ViewId id) const { return m_detached.contains(id); }
    void toggleMaximised(ViewId id);
    void toggleDetached(ViewId id);

    void remember(script::Layout& layout) const;
    /// It also makes current what was.
    void arrange(script::Layout given);

signals:
    /// Of any view.
    void statusChanged();
    void placementChanged();
    void menuRequested(QPoint globalPlace);

private:
    void followSession();
    void addFrame(ViewId id);
    void tile();

    Session& m_session;
    QGridLayout* m_grid;
    QLabel* m_hint;
    std::map<ViewId, ViewFrame*> m_frames;
    std::vector<ViewFrame*> m_tiled;
    std::optional<ViewId> m_maximised;
    std::set<ViewId> m_detached;
};

} // namespace milliard
