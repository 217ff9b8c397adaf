#pragma once

#include "core/document/number_table.h"
#include "core/document/view_settings.h"

namespace milliard {

/// A view's bins as rows of a table.
class BinList {
public:
    struct Column {
        ColumnInfo info;
        std::vector<double> values;
        std::vector<std::string> texts;
    };

    /// Lengthens the column of that name, or starts it.
    void append(const ColumnInfo& column, std::span<const double> values);
    void appendText(const std::string& name, std::span<const std::string> texts);
    void appendCounts(const std::string& selection, std::span<const double> counts);
    /// The edges of all of a grid's bins, in its order, as `x_low`, `x_high` and so on. Categories get their places.
    void appendEdges(const Grid& grid, std::span<const AxisSettings> axes);

    /// Throws Error if there are no bins.
    NumberTable table() const;

private:
    Column& columnLike(const ColumnInfo& column);

    std::vector<Column> m_columns;
};

} // namespace milliard
