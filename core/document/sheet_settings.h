#pragma once

#include "core/analysis/order/row_sort.h"
#include "core/expr/expression.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace milliard {

/// How a column's cells are written for people.
struct ColumnLook {
    enum class Style : std::uint8_t { Plain, Fixed, Scientific, Hours, Degrees };
    static constexpr std::array<std::string_view, 5> styleNames{"plain", "fixed", "scientific", "hms", "dms"};

    Style style = Style::Plain;
    /// After the decimal point; for an angle, of its seconds.
    int digits = 0;
    /// For an angle whose unit does not say so.
    bool isInRadians = false;
    std::optional<Expression> error;
    /// True where the value is only an upper limit.
    std::optional<Expression> upperLimit;

    bool isAngle() const { return style >= Style::Hours; }
    int mostDigits() const { return isAngle() ? 9 : 17; }
    /// As the words of a script's line, each after a blank.
    std::string script() const;
    bool operator==(const ColumnLook&) const = default;
};

/// What the browser shows of a table. Names that the table lacks are passed over.
struct SheetSettings {
    /// The other columns follow, in the table's order.
    std::vector<std::string> first;
    std::vector<std::string> hidden;
    /// How many columns stay in view.
    int frozen = 0;
    std::optional<SortKey> order;
    bool showsSelectedOnly = false;

    /// Puts all of a table's names in order, hidden ones too.
    std::vector<std::string> arranged(std::vector<std::string> names) const;
    /// Makes `first` as short as it can be for arranged(natural) to give `wanted`.
    void arrange(const std::vector<std::string>& wanted, const std::vector<std::string>& natural);
    std::string script() const;
    bool operator==(const SheetSettings&) const = default;
};

} // namespace milliard
