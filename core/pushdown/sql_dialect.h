#pragma once

#include "core/expr/expression.h"
#include "core/table/schema.h"

#include <algorithm>
#include <optional>

namespace milliard::pushdown {

/// A column of a result. If any is an aggregate, the plain ones are the keys of the groups.
struct Output {
    enum class Kind : std::uint8_t {
        Plain,
        Count,
        Sum,
        Min,
        Max,
        /// Only in a cluster: the sorted values on either side of a quantile, whose share is the second argument.
        BelowQuantile,
        AboveQuantile
    };

    Kind kind = Kind::Plain;
    std::vector<std::string> arguments;
    /// An aggregate takes only the rows in which none of these is null.
    std::vector<Expression> needs;

    bool operator==(const Output&) const = default;
};

struct Select {
    struct Order {
        std::size_t output = 0;
        bool isDescending = false;
    };
    static constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();

    std::vector<Output> outputs;
    std::vector<std::string> conditions;
    std::vector<Order> order;
    std::int64_t offset = 0;
    std::int64_t limit = all;

    /// Returns its place, which equal ones share.
    std::size_t add(Output output) {
        const auto place = static_cast<std::size_t>(std::ranges::find(outputs, output) - outputs.begin());
        if (place == outputs.size()) {
            outputs.push_back(std::move(output));
        }
        return place;
    }
    std::size_t addPlain(std::string value) { return add({Output::Kind::Plain, {std::move(value)}}); }

    bool isGrouped() const {
        return std::ranges::any_of(outputs, [](const Output& output) { return output.kind != Output::Kind::Plain; });
    }
};

struct Statement {
    std::string text;
    std::size_t columns = 0;
    /// Its rows may be more than the server can hold back until it has them all.
    bool isStream = false;
    /// The server cannot leave out these first rows itself.
    std::int64_t skipped = 0;
    /// How many numbers the server may need for one row while it tests an outline.
    std::size_t breadth = 1;
};

/// Writes resolved expressions over one table, and statements about it, for one thread. Every text can be an operand as
/// it is. What has no words throws an Error that names it.
class SqlDialect {
public:
    virtual ~SqlDialect() = default;

    /// Holds just where the condition is true.
    virtual std::string where(const Expression& condition) = 0;
    /// As a float64; where it is null, no comparison with it holds.
    virtual std::string real(const Expression& number) = 0;
    /// Without rounding, and arbitrary where it is null.
    virtual std::string value(const Expression& expression) = 0;
    /// Equal just where the values are, and NULL where they are null.
    virtual std::string key(const Expression& expression) = 0;
    virtual std::string stored(const ColumnInfo& column) = 0;
    virtual std::string number(double value) = 0;
    /// Holds for about that share of the rows.
    virtual std::string byChance(double share) = 0;

    /// The floor of a number, where that is from `least` to `most`; elsewhere it is arbitrary.
    virtual std::string floorOf(const std::string& number, std::int64_t least, std::int64_t most) = 0;
    /// Of a bin from `first` to one past `last`.
    virtual std::string noFurtherThan(const std::string& bin, std::int64_t first, std::int64_t last) = 0;
    /// `bin`, or one less if `x` is below `edge`, from which it is less than `width` away.
    virtual std::string lessOneIfBelow(const std::string& bin, const std::string& x, const std::string& edge,
                                       double width) = 0;
    /// The place of a text that is among `names`.
    virtual std::string placeAmong(const Expression& text, const std::vector<std::string>& names) = 0;
    /// A whole number from 0 to `most`, in the type that is quickest to group by.
    virtual std::string wholeKey(const std::string& number, double most) = 0;

    virtual Statement statement(const Select& select) = 0;
};

} // namespace milliard::pushdown
