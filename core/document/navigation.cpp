#include "core/document/navigation.h"

#include <fmt/format.h>

#include <cmath>

namespace milliard {
namespace {

Digest keyOf(const ViewSettings& view, Direction direction) {
    const Expression coordinate = view.axis(direction).coordinate();
    const auto earlierTwins = std::ranges::count_if(view.directions(), [&](Direction other) {
        return other < direction && view.axis(other).coordinate() == coordinate;
    });
    return coordinate.digest().with(earlierTwins);
}

} // namespace

std::optional<Interval> Navigation::range(const ViewSettings& view, Direction direction) const {
    const auto trail = m_trails.find(view.id);
    if (trail == m_trails.end()) {
        return std::nullopt;
    }
    const auto found = trail->second.present.ranges.find(keyOf(view, direction));
    return found == trail->second.present.ranges.end() ? std::nullopt : std::optional(found->second);
}

void Navigation::setRange(const ViewSettings& view, Direction direction, Interval range) {
    m_trails[view.id].present.ranges[keyOf(view, direction)] = viewable(range);
}

std::string Navigation::script(const ViewSettings& view) const {
    std::string words;
    for (const Direction direction : view.directions()) {
        if (const std::optional<Interval> shown = range(view, direction)) {
            words += fmt::format(" {} {} {}", directionName(direction), shown->low, shown->high);
        }
    }
    if (const std::optional<Pose> at = pose(view.id)) {
        words += fmt::format(" at {} {}", at->centre.longitude, at->centre.latitude) +
                 (view.isSky() ? fmt::format(" field {}deg", at->field) : "");
    }
    return words;
}

void Navigation::setPose(ViewId view, Pose pose) {

    constexpr double widest = 2000;
    m_trails[view].present.pose = {pose.centre, std::clamp(pose.field, Pose::narrowestField, widest)};
}

void Navigation::mark(ViewId view) {
    Trail& trail = m_trails[view];
    if (trail.past.empty() || trail.past.back() != trail.present) {
        trail.past.push_back(trail.present);
    }
    trail.future.clear();
}

void Navigation::step(std::vector<Place>& from, Place& present, std::vector<Place>& to) {
    while (!from.empty() && from.back() == present) {
        from.pop_back();
    }
    if (!from.empty()) {
        to.push_back(std::exchange(present, from.back()));
        from.pop_back();
    }
}

void Navigation::goBack(ViewId view) {
    Trail& trail = m_trails[view];
    step(trail.past, trail.present, trail.future);
}

void Navigation::goForward(ViewId view) {
    Trail& trail = m_trails[view];
    step(trail.future, trail.present, trail.past);
}

Interval viewable(Interval range) {
    constexpr double farthest = 1e140;
    constexpr double finestShare = 2e-10;
    range = {std::clamp(range.low, -farthest, farthest), std::clamp(range.high, -farthest, farthest)};
    const double narrowest = std::max(std::abs(range.centre()) * finestShare, 1 / farthest);
    return range.size() >= narrowest ? range : Interval{range.centre() - narrowest / 2, range.centre() + narrowest / 2};
}

} // namespace milliard
