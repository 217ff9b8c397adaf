#pragma once

#include "core/binning/grid.h"
#include "core/expr/scope.h"
#include "core/formats/row_source.h"

namespace milliard {

/// A cell of a layer, as an integer where the statistic gives one.
Value cellValue(const Statistic& statistic, const GridLayer& layer, std::size_t cell);

/// A grid as a table with a row for each cell: the low and high edge on each axis, then the first statistic.
class GridRows : public RowSource {
public:
    GridRows(const GridRequest& request, std::shared_ptr<const Grid> grid, const Scope& scope);

    const TableInfo& info() const override { return m_info; }
    void read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const override;

private:
    Chunk edges(std::size_t column, RowRange cells, ChunkBuffer& buffer) const;
    Chunk statistics(RowRange cells, ChunkBuffer& buffer) const;

    Statistic m_statistic;
    std::shared_ptr<const Grid> m_grid;
    TableInfo m_info;
};

} // namespace milliard
