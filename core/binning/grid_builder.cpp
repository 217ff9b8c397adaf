#include "core/binning/grid_builder.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <cmath>

namespace milliard {
namespace {

std::size_t checkedCellCount(const std::vector<Axis>& axes) {
    if (axes.empty() || axes.size() > limits::gridAxes) {
        fail("a grid needs 1 to {} axes, not {}", limits::gridAxes, axes.size());
    }
    double cells = 1;
    for (const Axis& axis : axes) {
        if (binCount(axis.bins) < 1) {
            fail("the axis {} needs at least one bin", axis.expression.text());
        }
        cells *= static_cast<double>(binCount(axis.bins));
    }
    if (cells > limits::gridCells) {
        fail("a grid may have at most {} cells, and this one would have {:g}", withCommas(limits::gridCells), cells);
    }
    return static_cast<std::size_t>(cells);
}

/// Removes the cells that only pad the pitch.
template <class Cell>
void closeUp(std::vector<Cell>& cells, std::uint32_t yCount) {
    const std::size_t pitch = pitchFor(yCount);
    const std::size_t xCount = cells.size() / pitch;
    for (std::size_t x = 1; x < xCount && pitch > yCount; ++x) {
        std::move(&cells[x * pitch], &cells[x * pitch + yCount], &cells[x * yCount]);
    }
    cells.resize(xCount * yCount);
}

} // namespace

class alignas(64) GridBuilder::Part : public HitSink {
public:
    explicit Part(const GridBuilder& grid) {
        for (const CompiledStatistic& statistic : grid.m_statistics) {
            layers.push_back({statistic.makeAccumulator(grid.m_cells), std::vector<Chunk>(statistic.inputs.size())});
        }
    }

    void add(const Hits& hits) override {
        for (const Layer& layer : layers) {
            layer.accumulator->add(hits, layer.inputs);
        }
    }

    std::optional<Footprint> footprint() const override {
        return layers.empty() ? std::nullopt : layers.back().accumulator->footprint(layers.back().inputs);
    }

    struct Layer {
        std::unique_ptr<Accumulator> accumulator;
        std::vector<Chunk> inputs;
    };

    std::vector<Layer> layers;
    Tally tally;
    std::int64_t rows = 0;
};

GridBuilder::GridBuilder(const GridRequest& request, const TableInfo& table, std::size_t workers)
    : m_cells(checkedCellCount(request.axes)), m_parts(workers) {
    std::size_t bytes = 0;
    for (const Statistic& statistic : request.statistics) {
        bytes += m_statistics.emplace_back(compileStatistic(statistic, table)).bytesPerCell * m_cells * workers;
    }
    if (bytes > limits::gridBytes) {
        fail("this grid would take {} GiB on {} threads, and the limit is {}; use fewer bins or threads", bytes >> 30,
             workers, limits::gridBytes >> 30);
    }
    for (const Axis& axis : request.axes) {
        m_bins.push_back(axis.bins);
        m_axes.push_back(compileAxis(axis, table));
        if (m_axes.size() == 3) {
            m_axes = {m_axes[0], foldAxes(m_axes[1], m_axes[2])};
        }
    }
    if (m_axes.size() == 2) {
        m_cells = std::size_t{m_axes[0].ruler->count} * pitchFor(m_axes[1].ruler->count);
    }
}

GridBuilder::~GridBuilder() = default;

void GridBuilder::add(Frame& frame, std::size_t worker) {
    if (!m_parts[worker]) {
        m_parts[worker] = std::make_unique<Part>(*this);
    }
    Part& part = *m_parts[worker];
    for (std::size_t layer = 0; layer < m_statistics.size(); ++layer) {
        std::ranges::transform(m_statistics[layer].inputs, part.layers[layer].inputs.begin(),
                               [&](const StepPtr& input) { return frame.evaluate(*input); });
    }
    const auto coordinates = [&](const CompiledAxis& axis) {
        return Coordinates{axis.ruler.get(), frame.evaluate(*axis.coordinate)};
    };
    const Coordinates x = coordinates(m_axes[0]);
    const Coordinates y = m_axes.size() == 2 ? coordinates(m_axes[1]) : Coordinates();
    const std::optional<ByteCounts> counts =
        part.layers.size() == 1 ? part.layers[0].accumulator->plainCounts() : std::nullopt;
    const Tally tally = counts ? locate(x, y, *counts) : locate(x, y, part);
    part.tally = {part.tally.inside + tally.inside, part.tally.null + tally.null};
    part.rows += static_cast<std::int64_t>(frame.size());
}

Grid GridBuilder::result(double scale) const {
    std::vector<const Part*> parts;
    Tally tally;
    std::int64_t rows = 0;
    for (const std::unique_ptr<Part>& part : m_parts) {
        if (part) {
            parts.push_back(part.get());
            tally = {tally.inside + part->tally.inside, tally.null + part->tally.null};
            rows += part->rows;
        }
    }
    const std::optional<Part> empty = parts.empty() ? std::make_optional<Part>(*this) : std::nullopt;
    if (empty) {
        parts.push_back(&*empty);
    }

    // Rounding the running totals keeps the three adding up, and none of them negative.
    const auto scaled = [scale](std::int64_t count) { return std::llround(static_cast<double>(count) * scale); };
    const std::int64_t placed = scaled(tally.inside + tally.null);
    Grid grid{m_bins, {}, scaled(tally.inside), scaled(rows) - placed, placed - scaled(tally.inside)};

    for (std::size_t index = 0; index < m_statistics.size(); ++index) {
        std::vector<const Accumulator*> accumulators(parts.size());
        std::ranges::transform(parts, accumulators.begin(),
                               [&](const Part* part) { return part->layers[index].accumulator.get(); });
        GridLayer& layer = grid.layers.emplace_back(accumulators[0]->total(accumulators));
        if (m_axes.size() == 2) {
            closeUp(layer.values, m_axes[1].ruler->count);
            closeUp(layer.integers, m_axes[1].ruler->count);
            closeUp(layer.moments, m_axes[1].ruler->count);
        }
        if (scale != 1 && m_statistics[index].growsWithRows) {
            layer.integers.clear();
            for (double& value : layer.values) {
                value *= scale;
            }
        }
    }
    return grid;
}

} // namespace milliard
