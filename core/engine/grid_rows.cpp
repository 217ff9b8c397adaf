#include "core/engine/grid_rows.h"

#include "core/base/overloaded.h"

namespace milliard {
namespace {

/// An integer type if one holds every cell exactly.
DataType typeOf(const Statistic& statistic, const GridLayer& layer) {
    const auto holds = [&]<class T>(T) {
        return std::ranges::any_of(layer.integers, [](const Value& value) { return std::holds_alternative<T>(value); });
    };
    if (statistic.kind == Statistic::Kind::Count && !statistic.weight) {
        return DataType::Int64;
    }
    return layer.integers.empty() || holds(double{}) ? DataType::Float64
           : holds(std::uint64_t{})                  ? DataType::UInt64
                                                     : DataType::Int64;
}

} // namespace

Value cellValue(const Statistic& statistic, const GridLayer& layer, std::size_t cell) {
    if (!layer.integers.empty()) {
        return layer.integers[cell];
    }
    const bool isWhole = statistic.kind == Statistic::Kind::Count && !statistic.weight;
    return isWhole ? Value(static_cast<std::int64_t>(layer.values[cell])) : Value(layer.values[cell]);
}

GridRows::GridRows(const GridRequest& request, std::shared_ptr<const Grid> grid, const Scope& scope)
    : m_statistic(request.statistics.front()), m_grid(std::move(grid)),
      m_info{"grid", std::ssize(m_grid->layers.front().values)} {
    for (const Axis& axis : request.axes) {
        const ColumnInfo column = scope.describe(axis.expression);
        std::string stem = column.name;
        while (std::ranges::count(m_info.columns, stem + "_low", &ColumnInfo::name) > 0) {
            stem += '_';
        }
        m_info.columns.push_back({.name = stem + "_low", .unit = column.unit});
        m_info.columns.push_back({.name = stem + "_high", .unit = column.unit});
    }
    m_info.columns.push_back({.name = std::string(Statistic::nameOf(m_statistic.kind)),
                              .type = typeOf(m_statistic, m_grid->layers.front()),
                              .description = m_statistic.text()});
}

Chunk GridRows::edges(std::size_t column, RowRange cells, ChunkBuffer& buffer) const {
    const Bins& bins = m_grid->axes[column / 2];
    std::int64_t stride = 1;
    for (const Bins& faster : std::span(m_grid->axes).subspan(column / 2 + 1)) {
        stride *= binCount(faster);
    }
    const std::span<double> values = buffer.values<double>(cells.count);
    std::int64_t cell = cells.first;
    for (double& value : values) {
        value = edgeOf(bins, cell++ / stride % binCount(bins) + static_cast<std::int64_t>(column % 2));
    }
    return Chunk::of(values);
}

Chunk GridRows::statistics(RowRange cells, ChunkBuffer& buffer) const {
    const GridLayer& layer = m_grid->layers.front();
    const DataType type = m_info.columns.back().type;
    if (type == DataType::Float64) {
        return Chunk::of(std::span(layer.values).subspan(cells.first, cells.count));
    }
    const std::span<std::uint64_t> bits = buffer.values<std::uint64_t>(cells.count);
    const std::span<std::uint8_t> nulls = buffer.nulls(cells.count);
    for (std::size_t index = 0; index < cells.count; ++index) {
        const Value value = cellValue(m_statistic, layer, cells.first + index);
        nulls[index] = std::holds_alternative<Null>(value) ? 1 : 0;
        bits[index] =
            std::visit(Overloaded{[](const std::integral auto& whole) { return static_cast<std::uint64_t>(whole); },
                                  [](const auto&) { return std::uint64_t{0}; }},
                       value);
    }
    return {type, cells.count, bits.data(), nulls.data()};
}

void GridRows::read(std::span<const std::size_t> columns, const Consumer& consume, const Progress& progress) const {
    constexpr std::int64_t cellsAtOnce = 8192;
    std::vector<ChunkBuffer> buffers(columns.size());
    std::vector<Chunk> chunks(columns.size());
    for (std::int64_t first = 0; first < m_info.rows; first += cellsAtOnce) {
        progress.report(static_cast<double>(first) / static_cast<double>(m_info.rows));
        const RowRange cells{first, static_cast<std::size_t>(std::min(cellsAtOnce, m_info.rows - first))};
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const bool isEdge = columns[index] + 1 < m_info.columns.size();
            chunks[index] = isEdge ? edges(columns[index], cells, buffers[index]) : statistics(cells, buffers[index]);
        }
        consume(cells.count, chunks);
    }
}

} // namespace milliard
