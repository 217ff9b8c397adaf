#include "core/analysis/statistics/cell_statistics.h"

#include "core/analysis/order/order_words.h"
#include "core/analysis/statistics/cell_ranks.h"
#include "core/analysis/statistics/quantiles.h"
#include "core/binning/compiled_axis.h"
#include "core/binning/grid_builder.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

namespace milliard {
namespace {

using Kind = Statistic::Kind;

StepPtr rankedValues(const Statistic& statistic, const TableInfo& table) {
    const bool hasShare = statistic.kind == Kind::Quantile;
    if (statistic.arguments.size() != (hasShare ? 2 : 1)) {
        fail("write the statistic as {}({})", Statistic::nameOf(statistic.kind), hasShare ? "x, 0.9" : "x");
    }
    if (statistic.weight) {
        fail("{} takes no weights", Statistic::nameOf(statistic.kind));
    }
    return toFloat64(compileNumber(statistic.arguments[0], table));
}

/// Nothing for a MAD.
std::optional<double> shareOf(const Statistic& statistic, const TableInfo& table) {
    if (statistic.kind != Kind::Quantile) {
        return statistic.kind == Kind::Median ? std::optional(0.5) : std::nullopt;
    }
    return checkedShare(toDouble(compileNumber(statistic.arguments[1], table)->constant.value_or(Value())));
}

} // namespace

struct CellStatistics::Summed {
    struct Part {
        std::unique_ptr<Accumulator> cells;
        std::vector<Chunk> inputs;
    };

    std::size_t layer;
    CompiledStatistic statistic;
    PerWorker<Part> parts;
};

struct CellStatistics::Ranked {
    StepPtr values;
    std::unique_ptr<CellRanks> ranks;
    std::vector<std::size_t> layers;
    std::vector<CellRanks::Share> shares;
};

void CellStatistics::check(const Statistic& statistic, const TableInfo& table) {
    if (statistic.isRanked()) {
        rankedValues(statistic, table);
        shareOf(statistic, table);
    } else {
        compileStatistic(statistic, table);
    }
}

CellStatistics::CellStatistics(const std::vector<Statistic>& statistics, const TableInfo& table, std::size_t cells,
                               const Resources& resources)
    : m_resources(resources), m_cells(cells), m_layers(statistics.size()) {
    for (std::size_t layer = 0; layer < statistics.size(); ++layer) {
        const Statistic& statistic = statistics[layer];
        if (!statistic.isRanked()) {
            m_summed.push_back(std::make_unique<Summed>(
                Summed{layer, compileStatistic(statistic, table), PerWorker<Summed::Part>(resources)}));
            continue;
        }
        const StepPtr values = rankedValues(statistic, table);
        const auto same =
            std::ranges::find(m_ranked, values->key, [](const auto& ranked) { return ranked->values->key; });
        Ranked& ranked =
            same != m_ranked.end()
                ? **same
                : *m_ranked.emplace_back(std::make_unique<Ranked>(Ranked{values, CellRanks::of(cells, resources)}));
        ranked.layers.push_back(layer);
        ranked.shares.push_back(shareOf(statistic, table));
    }
}

CellStatistics::~CellStatistics() = default;

void CellStatistics::add(Frame& frame, const Hits& hits, std::size_t worker) {
    for (const std::unique_ptr<Summed>& summed : m_summed) {
        Summed::Part& part = summed->parts[worker];
        if (!part.cells) {
            part = {summed->statistic.makeAccumulator(m_cells), std::vector<Chunk>(summed->statistic.inputs.size())};
        }
        std::ranges::transform(summed->statistic.inputs, part.inputs.begin(),
                               [&](const StepPtr& input) { return frame.evaluate(*input); });
        part.cells->add(hits, part.inputs);
    }
    for (const std::unique_ptr<Ranked>& ranked : m_ranked) {
        const std::span<const double> values = frame.evaluate(*ranked->values).values<double>();
        ChunkRoom<Entry> room;
        const std::span<Entry> entries = room.first(hits.count);
        std::size_t count = 0;
        for (std::size_t hit = 0; hit < hits.count; ++hit) {
            const double value = values[hits.rows[hit]];
            entries[count] = {wordOf(value), hits.cells[hit]};
            count += std::isnan(value) ? 0 : 1;
        }
        ranked->ranks->add(entries.first(count), worker);
    }
}

std::vector<GridLayer> CellStatistics::finish(const Progress& progress) {
    std::vector<GridLayer> layers(m_layers);
    m_resources.executor.forEach(m_summed.size(), [&](std::size_t index, std::size_t) {
        Summed& summed = *m_summed[index];
        if (!summed.parts[0].cells) {
            summed.parts[0].cells = summed.statistic.makeAccumulator(m_cells);
        }
        std::vector<const Accumulator*> parts;
        summed.parts.forEach([&](const Summed::Part& part) {
            if (part.cells) {
                parts.push_back(part.cells.get());
            }
        });
        layers[summed.layer] = parts[0]->total(parts);
    });
    for (double done = 0; const std::unique_ptr<Ranked>& ranked : m_ranked) {
        const double from = std::exchange(done, done + 1 / static_cast<double>(m_ranked.size()));
        std::vector<std::vector<double>> found = ranked->ranks->finish(ranked->shares, progress.part(from, done));
        for (std::size_t index = 0; index < found.size(); ++index) {
            layers[ranked->layers[index]].values = std::move(found[index]);
        }
    }
    return layers;
}

Grid rankedGrid(const GridRequest& request, const ChosenRows& rows, const Resources& resources,
                const Progress& progress) {
    // It checks the axes and the limits, and accounts for the rows.
    GridBuilder counts({request.axes}, rows.info(), resources.workers());
    CompiledAxis folded = compileAxis(request.axes[0], rows.info());
    for (const Axis& axis : std::span(request.axes).subspan(1)) {
        folded = foldAxes(folded, compileAxis(axis, rows.info()));
    }
    const StepPtr cellNumbers = binNumbers(folded);

    CellStatistics statistics(request.statistics, rows.info(), folded.ruler->count, resources);
    rows.scan(resources, progress.part(0, 0.6), [&](Frame& frame, std::size_t worker) {
        counts.add(frame, worker);
        std::array<std::uint32_t, maxChunkRows> cells;
        std::array<std::uint32_t, maxChunkRows> places;
        std::size_t count = 0;
        for (std::uint32_t place = 0; const double cell : frame.evaluate(*cellNumbers).values<double>()) {
            cells[count] = cell >= 0 ? static_cast<std::uint32_t>(cell) : 0;
            places[count] = place++;
            count += cell >= 0 ? 1 : 0;
        }
        statistics.add(frame, {count, cells.data(), places.data()}, worker);
    });
    Grid grid = counts.result(1);
    grid.layers = statistics.finish(progress.part(0.6, 1));
    return grid;
}

} // namespace milliard
