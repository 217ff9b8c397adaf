#include "core/document/bin_list.h"

#include <fmt/format.h>

namespace milliard {

BinList::Column& BinList::columnLike(const ColumnInfo& column) {
    const auto found = std::ranges::find(m_columns, column.name, [](const Column& each) { return each.info.name; });
    return found != m_columns.end() ? *found : m_columns.emplace_back(Column{column});
}

void BinList::append(const ColumnInfo& column, std::span<const double> values) {
    std::ranges::copy(values, std::back_inserter(columnLike(column).values));
}

void BinList::appendText(const std::string& name, std::span<const std::string> texts) {
    std::ranges::copy(texts, std::back_inserter(columnLike({.name = name, .type = DataType::String}).texts));
}

void BinList::appendCounts(const std::string& selection, std::span<const double> counts) {
    append({.name = selection.empty() ? "count" : "count_" + selection, .type = DataType::Int64}, counts);
}

void BinList::appendEdges(const Grid& grid, std::span<const AxisSettings> axes) {
    const auto cells = std::ssize(grid.layers[0].values);
    std::int64_t stride = cells;
    for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
        const Bins& bins = grid.axes[axis];
        stride /= binCount(bins);
        const auto* categories = std::get_if<CategoryBins>(&bins);
        for (const int side : {0, 1}) {
            std::vector<double> edges(cells);
            for (std::int64_t cell = 0; cell < cells; ++cell) {
                edges[cell] = axes[axis].valueAt(edgeOf(bins, cell / stride % binCount(bins) + side));
            }
            append({.name = directionName(static_cast<Direction>(axis)) + (side == 0 ? "_low" : "_high"),
                    .description =
                        axes[axis].expression.text() +
                        (categories != nullptr ? fmt::format(", from 0: {}", fmt::join(categories->names, ", ")) : "")},
                   edges);
        }
    }
}

NumberTable BinList::table() const {
    if (m_columns.empty()) {
        fail("the view has no bins");
    }
    NumberTable table("BINS");
    for (const Column& column : m_columns) {
        column.info.type == DataType::String ? table.addText(column.info, column.texts)
                                             : table.add(column.info, column.values);
    }
    return table;
}

} // namespace milliard
