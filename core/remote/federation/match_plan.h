#pragma once

#include "core/remote/federation/member.h"
#include "core/remote/federation/tuples.h"

namespace milliard::remote {

/// What the query that is left to do here knows besides the members' own columns.
namespace joined {
/// The table of tuples has a column `xmatch`, and for each member one that holds the numbers of its rows.
inline const std::string tuples = "xmatch";
/// Of that column, and of the member's table.
inline std::string member(std::size_t place) {
    return fmt::format("milliard_member_{}", place);
}
/// A member's table has these too.
inline const std::string row = "milliard_row";
inline const std::string longitude = "milliard_lon";
inline const std::string latitude = "milliard_lat";
} // namespace joined

/// A query with XMATCH, taken apart by who does what.
struct MatchPlan {
    /// In the order of FROM, but with the drop-outs last.
    std::vector<Member> members;
    std::size_t keptMembers = 0;
    Threshold threshold;
    /// Every position of a matched tuple lies in each.
    std::vector<Cap> regions;
    /// What is left to do here, on the tables that `joined` describes.
    adql::Statement rest;
    std::vector<std::string> warnings;
};

/// `visit` gives a member with its site, table and sample. Throws ExpressionError, and what that throws.
MatchPlan planMatch(const adql::Statement& statement, const std::function<Member(const adql::FromItem&)>& visit);

} // namespace milliard::remote
