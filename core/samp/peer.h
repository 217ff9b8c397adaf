#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace milliard::samp {

/// The kinds of message that Milliard sends or takes.
namespace mtype {
inline constexpr std::string_view votable = "table.load.votable";
inline constexpr std::string_view fitsTable = "table.load.fits";
inline constexpr std::string_view rowList = "table.select.rowList";
inline constexpr std::string_view row = "table.highlight.row";
inline constexpr std::string_view position = "coord.pointAt.sky";
} // namespace mtype

/// Another client of the hub.
struct Peer {
    std::string id;
    std::string name;
    /// MTypes, each of which may end in the wildcard *.
    std::vector<std::string> subscriptions;

    bool takes(std::string_view type) const {
        return std::ranges::any_of(subscriptions, [type](std::string_view pattern) {
            return pattern.ends_with('*') ? type.starts_with(pattern.substr(0, pattern.size() - 1)) : type == pattern;
        });
    }
    bool takesTables() const { return takes(mtype::votable) || takes(mtype::fitsTable); }

    bool operator==(const Peer&) const = default;
};

} // namespace milliard::samp
