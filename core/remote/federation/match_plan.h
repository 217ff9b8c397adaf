#pragma once

#include "core/query/syntax/tree.h"
#include "core/remote/federation/site.h"
#include "core/remote/federation/tuples.h"

namespace milliard::remote {

/// A number that a site gives for each row. In its ADQL the table is called `t`.
struct Measure {
    /// Empty for 1.
    std::string text;
    /// From there to degrees or, for an error, to arcsec.
    double scale = 1;

    std::string scaled() const;
};

/// A table of XMATCH.
struct Member {
    /// What the query calls it.
    adql::Name alias;
    /// As it was written, with its prefix.
    std::string label;
    std::shared_ptr<Site> site;
    /// As its site spells it.
    std::string table;
    /// It has the table's columns, and perhaps only one row.
    TableState sample;

    /// Tuples must have no counterpart in it.
    bool isDropOut = false;
    Measure longitude;
    Measure latitude;
    Measure error;
    bool hasUsualPosition = true;
    /// In degrees: how far a position that the site sends may be from the one that it searches by.
    double slack = 0;
    /// In ADQL: those that concern it alone.
    std::vector<std::string> conditions;
    /// The names of those that the rest of the query needs.
    std::vector<std::string> columns;

    /// For its site.
    std::string columnText(const std::string& name) const;
};

/// What the query that is left to do here knows besides the members' own columns.
namespace joined {
/// The table of tuples has a column `xmatch`, and for each member one that holds the numbers of its rows.
inline const std::string tuples = "milliard_tuples";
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
