#pragma once

#include "core/document/workspace.h"
#include "core/engine/request.h"

namespace milliard {

/// A bar for each value of one key.
struct BarChart {
    struct Series {
        std::vector<std::int64_t> rows;
        /// The statistic, or else the rows again. NaN where there is no value.
        std::vector<double> heights;
    };

    /// The condition for the rows of the bars from `first` to `last`. `expression` stands for the key.
    Expression conditionFor(const Expression& expression, std::size_t first, std::size_t last) const;
    std::string textOf(std::size_t bar) const;

    ColumnInfo key;
    /// Text from the commonest on, and all else rising. Null comes last.
    std::vector<Value> values;
    /// One for each layer of rows.
    std::vector<Series> series;
};

/// The queries for a dashboard's charts, and the charts from their answers. All keys are grouped in one pass.
///
/// A layer whose condition depends on one key alone, as a brush's does, is summed from phantoms: that key's pairs with
/// each of the others. They are the same wherever the brush is, so moving it reads no row.
class BarChartPlan {
public:
    /// `cuts` are the resolved conditions of the layers after the first. `known` may be the charts as they were, whose
    /// sizes tell whether phantoms pay.
    BarChartPlan(const TableState& table, const ViewSettings& view, std::span<const Expression> cuts,
                 std::span<const BarChart> known);

    /// One for each layer.
    const std::vector<Query>& queries() const { return m_queries; }
    std::vector<BarChart> charts(std::span<const Answer> answers) const;

private:
    struct Brushing {
        std::size_t key = 0;
        /// Of a table whose one column is that key.
        Expression condition;
    };

    std::optional<Brushing> brushingOf(const Expression& cut, std::span<const BarChart> known) const;

    std::vector<Expression> m_keys;
    std::vector<ColumnInfo> m_columns;
    std::vector<Query> m_queries;
    std::vector<std::optional<Brushing>> m_brushings;
};

/// The first rows of what might be keys: columns, and whole steps of those that hold fractions.
RowsRequest sampleOfKeys(const TableInfo& table);
/// A few of those, which have few values in the sample.
std::vector<Expression> usualKeys(const RowsRequest& request, const Batch* sample);

} // namespace milliard
