#pragma once

#include "core/document/view_settings.h"

#include <map>

namespace milliard {

/// Where each view looks, and where it has looked. Zooming is no edit, so it has a history apart from undo.
/// A range belongs to an axis's coordinate, and so survives a swap of the axes or a visit to another column.
class Navigation {
public:
    /// Empty while the axis shows its first range.
    std::optional<Interval> range(const ViewSettings& view, Direction direction) const;
    void setRange(const ViewSettings& view, Direction direction, Interval range);
    void goHome(ViewId view) { m_trails[view].present.clear(); }
    /// Its ranges as the words of a script's line, each after a blank.
    std::string script(const ViewSettings& view) const;

    /// Call before a gesture: it makes the present a place to come back to.
    void mark(ViewId view);
    void goBack(ViewId view);
    void goForward(ViewId view);

private:
    using Place = std::map<Digest, Interval>;

    struct Trail {
        std::vector<Place> past;
        Place present;
        std::vector<Place> future;
    };

    static void step(std::vector<Place>& from, Place& present, std::vector<Place>& to);

    std::map<ViewId, Trail> m_trails;
};

/// The nearest range that doubles can still divide into pixels.
Interval viewable(Interval range);

} // namespace milliard
