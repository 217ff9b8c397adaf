#pragma once

#include "core/analysis/pairs/pairs.h"
#include "core/table/value.h"

#include <memory>
#include <optional>
#include <vector>

// A query as it was written. Positions are in bytes from its start.
namespace milliard::adql {

struct Name {
    std::string text;
    bool isQuoted = false;
    std::size_t position = 0;

    /// Case counts only in quotes.
    bool fits(std::string_view name) const;
};

/// Such as schema.table.column.
using Path = std::vector<Name>;
std::string textOf(const Path& path);

/// What the grammar alone tells of a value.
enum class Sort : std::uint8_t { Unknown, Number, Text, Geometry, Condition };

struct Subquery;
using SubqueryPtr = std::shared_ptr<const Subquery>;

/// A value or a condition.
struct Term {
    enum class Kind : std::uint8_t {
        Literal,
        Column,
        /// Of a function or an operator.
        Call,
        /// The name has an operator's character for each argument but the first, which keeps long sums flat.
        Chain,
        Aggregate,
        /// To the type that it names. The value is the length of text, if one is given.
        Cast,
        Scalar,
        InSubquery,
        Exists,
        /// A table in XMATCH, with its error or position as arguments. The name is "!" if it must have no counterpart.
        Matched
    };

    Kind kind = Kind::Literal;
    Sort sort = Sort::Unknown;
    std::size_t position = 0;
    /// In capitals.
    std::string name;
    std::vector<Term> arguments;
    Value value;
    Path path;
    SubqueryPtr subquery;
    bool isDistinct = false;
};

/// A table, a subquery or, with two sides, a join.
struct FromItem {
    std::size_t position = 0;
    /// The `gaia` of gaia:source.
    std::optional<Name> node;
    Path path;
    SubqueryPtr subquery;
    std::optional<Name> alias;

    std::vector<FromItem> sides;
    Keep keep = Keep::Inner;
    bool isNatural = false;
    std::vector<Name> sharedColumns;
    std::optional<Term> on;
};

struct SelectItem {
    /// Without one it is a star, of all tables or of the one that `table` names.
    std::optional<Term> term;
    std::optional<Name> alias;
    Path table;
};

struct Select {
    bool isDistinct = false;
    std::optional<std::int64_t> top;
    std::vector<SelectItem> items;
    std::vector<FromItem> from;
    std::optional<Term> where;
    std::vector<Term> groupBy;
    std::optional<Term> having;
};

struct SetOperation {
    enum class Kind : std::uint8_t { Union, Except, Intersect };

    Kind kind = Kind::Union;
    bool keepsRepeats = false;
    SubqueryPtr left;
    SubqueryPtr right;
};

struct OrderTerm {
    Term term;
    bool isDescending = false;
};

/// What SELECT or a set operation gives, in its order. The last kind of body stood in brackets.
struct Subquery {
    std::size_t position = 0;
    std::variant<Select, SetOperation, SubqueryPtr> body;
    std::vector<OrderTerm> order;
    std::int64_t offset = 0;
};

struct CommonTable {
    Name name;
    SubqueryPtr query;
};

struct Statement {
    std::vector<CommonTable> with;
    SubqueryPtr query;
};

/// Checks the syntax and nothing else. `userFunctions` are those that an archive declares. Throws ExpressionError.
Statement parse(std::string_view text, std::span<const std::string> userFunctions = {});

} // namespace milliard::adql
