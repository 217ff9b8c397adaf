#pragma once

#include "core/query/syntax/tree.h"
#include "core/remote/federation/site.h"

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
    /// The same, with its virtual columns and selections.
    TableInfo known;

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

    /// Null if `path` names no column of it.
    const ColumnInfo* columnAt(const adql::Path& path) const;
    // For its site. The second throws ExpressionError for a column that it lacks.
    std::string columnText(const std::string& name) const;
    std::string termText(const adql::Term& term) const;

    /// Sets its position and error from its argument of XMATCH, and returns warnings. Throws ExpressionError.
    std::vector<std::string> measureAs(const adql::Term& mention);
};

void forEachPart(const adql::Term& term, const std::function<void(const adql::Term&)>& visit);
/// Whether a site gives the same for it each time that it is asked.
bool canBeSent(const adql::Term& term);

} // namespace milliard::remote
