#pragma once

#include "core/document/view_settings.h"

#include <map>

namespace milliard {

/// In degrees: the middle of a sky view, in the frame of its positions, and its height; or whence a 3-D view is seen.
struct Pose {
    static constexpr double narrowestField = 1.0 / 3600;

    SkyPosition centre;
    double field = 0;

    bool operator==(const Pose& other) const {
        return centre.longitude == other.centre.longitude && centre.latitude == other.centre.latitude &&
               field == other.field;
    }
};

/// Where each view looks, and where it has looked. Zooming is no edit, so it has a history apart from undo.
/// A range belongs to an axis's coordinate, and so survives a swap of the axes or a visit to another column.
class Navigation {
public:
    /// Empty while the axis shows its first range.
    std::optional<Interval> range(const ViewSettings& view, Direction direction) const;
    void setRange(const ViewSettings& view, Direction direction, Interval range);
    std::optional<Pose> pose(ViewId view) const {
        return m_trails.contains(view) ? m_trails.at(view).present.pose : std::nullopt;
    }
    void setPose(ViewId view, Pose pose);
    void goHome(ViewId view) { m_trails[view].present = {}; }
    /// Its ranges as the words of a script's line, each after a blank.
    std::string script(const ViewSettings& view) const;

    /// Call before a gesture: it makes the present a place to come back to.
    void mark(ViewId view);
    void goBack(ViewId view);
    void goForward(ViewId view);

private:
    struct Place {
        std::map<Digest, Interval> ranges;
        std::optional<Pose> pose;

        bool operator==(const Place&) const = default;
    };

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
