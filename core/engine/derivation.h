#pragma once

#include "core/analysis/order/row_sort.h"
#include "core/analysis/pairs/join.h"
#include "core/analysis/pairs/match.h"
#include "core/binning/grid.h"
#include "core/engine/snapshot.h"
#include "core/expr/scope.h"

namespace milliard {

// The ways in which a table is made from others. Like a query, each is a plain value whose expressions are resolved.

/// Some rows and columns of a table.
struct Extract {
    TableRef table;
    std::optional<Expression> where;
    std::vector<Definition> columns;
};

/// Without keys, the rows stay in their order.
struct Sorting {
    Extract from;
    std::vector<SortKey> keys;
    std::int64_t limit = std::numeric_limits<std::int64_t>::max();
    /// So many are passed over before the limit counts.
    std::int64_t offset = 0;
};

/// The parts' rows one after another. Their columns have the same types, or are the literal null.
struct Stacking {
    std::vector<Extract> parts;
};

struct Repeating {
    Extract from;
    /// Of each row; below 1 it is left out.
    Expression copies;
};

/// The same table with a column of its rows' numbers. Nothing is copied.
struct Numbering {
    TableRef table;
    std::string name;
};

/// The extract's columns are the keys. Without any there is one group, even of no rows.
struct Grouping {
    Extract from;
    std::vector<Statistic> statistics;
    std::vector<std::string> names;
};

struct Joining {
    Extract left;
    Extract right;
    std::vector<JoinKey> keys;
    double tolerance = 0;
    Keep keep = Keep::Inner;
    /// What a pair must meet besides. It names the extracts' columns, which must then differ.
    std::optional<Expression> condition;
};

struct SkySide {
    Extract from;
    SkyColumns position;
    /// In arcsec.
    std::optional<Expression> error;
};

struct Matching {
    SkySide left;
    SkySide right;
    /// In arcsec. With errors it is a cap, and may be half a turn.
    double radius = 1;
    Find find = Find::Best1;
    Keep keep = Keep::Inner;
    /// As a join's. It is asked of the pairs that were found.
    std::optional<Expression> condition;
};

/// No text stands for null.
struct CellEdit {
    std::string column;
    std::int64_t row = 0;
    std::optional<std::string> text;
};

/// They are null in every column.
struct NewRows {
    std::int64_t count = 1;
};

struct ColumnEdit {
    std::string column;
    Expression value;
    /// The rows that get it. Its table is the one that is edited, perhaps with guests.
    Extract rows;
};

struct LabelEdit {
    std::string column;
    std::string name;
    std::string unit;
    std::string ucd;
    std::string description;
};

/// No value removes the keyword.
struct HeaderEdit {
    std::string key;
    std::optional<std::string> value;
    std::string comment;
};

using Edit = std::variant<CellEdit, NewRows, ColumnEdit, LabelEdit, HeaderEdit>;

/// An overlay: rows keep their numbers, and columns that it leaves alone keep all that is known of them.
struct Editing {
    TableRef table;
    Edit edit;
};

/// The three tables that a join or a match ties together.
enum class Party : std::uint8_t { Left, Right, Result };

/// A column that is true for the rows whose partners in another table meet a condition. Without `pairs`, a row's
/// partner is the row of the same number, and this is the column that `condition` names there.
struct Guest {
    std::string name;
    /// The result of the join or match, without its edits.
    TableRef pairs;
    Party from = Party::Left;
    Party to = Party::Result;
    TableRef source;
    Expression condition;

    bool operator==(const Guest&) const = default;
};

struct Hosting {
    TableRef table;
    std::vector<Guest> guests;
};

/// Learns from the rows of a table. The result has a row for each of them, with a label and then its probability; both
/// are null for noise, for rows that do not pass, and for those that lack a feature. Its description tells what was
/// done, and its header holds the figures.
struct Learning {
    enum class Method : std::uint8_t { Hdbscan, KMeans, Mixture, Forest, Neighbours };

    TableRef table;
    std::optional<Expression> where;
    std::vector<Expression> features;
    Method method = Method::Hdbscan;
    /// For a forest or neighbours: a row's class, where that is known.
    std::optional<Expression> classes;
    /// The class that stands for "all the rest", in which more of the others may hide. Few of its rows are learnt from.
    std::optional<std::string> background;

    /// Features are divided by their interquartile ranges.
    bool isScaled = true;
    std::int64_t seed = 0;
    /// Of more rows, a sample of about so many is fitted. This and the next four are 0 for the usual.
    std::int64_t fittedRows = 0;
    std::int64_t clusters = 0;
    std::int64_t leastSize = 0;
    std::int64_t neighbours = 0;
    std::int64_t trees = 0;
    bool takesLeaves = false;

    /// The content of what it once made. That serves while the cache has it, though the table may have been edited and
    /// saved since. It is no part of the derivation's JSON.
    std::optional<Digest> madeBefore;

    bool classifies() const { return method >= Method::Forest; }
};

struct Derivation {
    std::variant<Sorting, Grouping, Joining, Matching, Editing, Hosting, Stacking, Repeating, Numbering, Learning> how;

    /// Null for a table that was opened, or made in another way.
    template <class How>
    static const How* of(const TableSnapshot& table) {
        return table.derivation() != nullptr ? std::get_if<How>(&table.derivation()->how) : nullptr;
    }
};

/// The table as it was opened or made.
TableRef withoutEdits(TableRef table);

/// The names that scripts, files and the command line use, in the order of the enumerations.
inline constexpr std::array<std::string_view, 5> keepNames{"inner", "left", "right", "outer", "unmatched"};
inline constexpr std::array<std::string_view, 4> findNames{"all", "best1", "best2", "best"};
inline constexpr std::array<std::string_view, 5> methodNames{"hdbscan", "kmeans", "gmm", "forest", "neighbours"};

inline constexpr double halfTurnInArcsec = 180 * 3600;

} // namespace milliard
