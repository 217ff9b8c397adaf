#include "core/analysis/groups/group_by.h"

#include "core/analysis/groups/group_numbers.h"
#include "core/analysis/order/gather.h"
#include "core/analysis/order/row_sort.h"
#include "core/analysis/statistics/cell_statistics.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/scope.h"

#include <numeric>

namespace milliard {
namespace {

using Kind = Statistic::Kind;

/// A count of values is a sum of flags, which serves text too.
Statistic asComputed(const Statistic& statistic) {
    if (statistic.kind != Kind::Count || statistic.arguments.size() != 1) {
        return statistic;
    }
    return {Kind::Sum, {Expression::call("not", {Expression::call("is null", statistic.arguments)})}, statistic.weight};
}

Hits hitsOf(std::span<const std::uint32_t> cells) {
    static const std::vector<std::uint32_t> everyRow = [] {
        std::vector<std::uint32_t> rows(maxChunkRows);
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }();
    return {cells.size(), cells.data(), everyRow.data()};
}

/// Some groups in their order, ready to be appended.
struct Groups {
    std::vector<ChunkBuffer> buffers;
    std::vector<Chunk> columns;
};

class GroupBy {
public:
    GroupBy(const ChosenRows& rows, const std::vector<Expression>& keys, const std::vector<Statistic>& statistics,
            std::span<ColumnAppender> to, const Resources& resources)
        : m_rows(rows), m_to(to), m_resources(resources) {
        for (const Expression& key : keys) {
            m_order.push_back({key});
            m_keys.push_back(requireScalar(compile(key, rows.info())));
        }
        for (const Statistic& statistic : statistics) {
            m_statistics.push_back(asComputed(statistic));
            m_columns.push_back(describeStatistic(statistic, rows.info()));
        }
    }

    /// One pass. Throws TooManyKeys before anything is appended.
    std::int64_t byHashing(std::size_t capacity, const Progress& progress) {
        GroupNumbers groups(m_keys, capacity, m_resources);
        CellStatistics statistics(m_statistics, m_rows.info(), capacity, m_resources);
        const double share = std::ranges::any_of(m_statistics, &Statistic::isRanked) ? 0.6 : 0.95;
        m_rows.scan(m_resources, progress.part(0, share), [&](Frame& frame, std::size_t worker) {
            std::array<std::uint32_t, maxChunkRows> room;
            const std::span<std::uint32_t> numbers(room.data(), frame.size());
            groups.number(frame, numbers, worker);
            statistics.add(frame, hitsOf(numbers), worker);
        });
        const std::vector<GridLayer> layers = statistics.finish(progress.part(share, 1));

        std::vector<Entry> numberByRow;
        std::vector<std::uint64_t> listed;
        for (std::uint64_t number = 0; const std::uint64_t row : groups.rows()) {
            if (row != noRow) {
                numberByRow.push_back({number, listed.emplace_back(row)});
            }
            ++number;
        }
        const LargeArray<std::uint64_t> sorted =
            sortListedRows(*m_rows.table, listed, m_order, m_resources, progress.part(1, 1));
        // Both lists are put in the order of their rows, which pairs each place with its number.
        std::vector<Entry> placeByRow(sorted.size());
        for (std::size_t place = 0; place < sorted.size(); ++place) {
            placeByRow[place] = {place, sorted[place]};
        }
        sortEntries(numberByRow);
        sortEntries(placeByRow);
        std::vector<std::size_t> cells(sorted.size());
        for (std::size_t index = 0; index < cells.size(); ++index) {
            cells[placeByRow[index].minor] = numberByRow[index].minor;
        }
        append(assemble(sorted.values(), layers, cells));
        return std::ssize(cells);
    }

    std::int64_t asOneGroup(const Progress& progress) {
        CellStatistics statistics(m_statistics, m_rows.info(), 1, m_resources);
        static constexpr std::array<std::uint32_t, maxChunkRows> onlyCell{};
        m_rows.scan(m_resources, progress.part(0, 0.95), [&](Frame& frame, std::size_t worker) {
            statistics.add(frame, hitsOf(std::span(onlyCell).first(frame.size())), worker);
        });
        append(assemble({}, statistics.finish(progress.part(0.95, 1)), std::array<std::size_t, 1>{}));
        return 1;
    }

    std::int64_t bySorting(const Progress& progress) {
        const LargeArray<std::uint64_t> sorted =
            sortRows(m_rows, m_order, m_resources, progress.part(0, 0.5), INT64_MAX, GroupMarks::Set);
        const auto startsOne = [](std::uint64_t row) { return (row & startsGroup) != 0; };
        const std::size_t batchRows = std::max<std::size_t>(m_resources.batchRows() / 4, 1);
        std::int64_t groups = 0;
        for (std::span<const std::uint64_t> rest = sorted.values(); !rest.empty();) {
            progress.report(1 - 0.5 * static_cast<double>(rest.size()) / static_cast<double>(sorted.size()));
            std::vector<std::span<const std::uint64_t>> stretches;
            while (stretches.size() < m_resources.workers() && !rest.empty()) {
                const std::span<const std::uint64_t> beyond = rest.subspan(std::min(batchRows, rest.size()));
                rest =
                    rest.subspan(stretches.emplace_back(rest.begin(), std::ranges::find_if(beyond, startsOne)).size());
            }
            std::vector<Groups> done(stretches.size());
            m_resources.executor.forEach(done.size(), [&](std::size_t index, std::size_t) {
                done[index] = summarise(stretches[index], Progress(progress.stopToken()));
            });
            for (const Groups& some : done) {
                append(some);
                groups += static_cast<std::int64_t>(some.columns[0].size);
            }
        }
        return groups;
    }

private:
    /// Whole groups, on this thread alone.
    Groups summarise(std::span<const std::uint64_t> marked, const Progress& progress) const {
        std::vector<std::uint64_t> firstRows;
        for (const std::uint64_t row : marked) {
            if ((row & startsGroup) != 0) {
                firstRows.push_back(row & ~startsGroup);
            }
        }
        const Executor alone(1, Executor::Threads::OfItsOwn);
        const Resources own{alone, m_resources.scratch, m_resources.shape, m_resources.sizes};
        CellStatistics statistics(m_statistics, m_rows.info(), firstRows.size(), own);
        Gather gather;
        std::uint32_t started = 0;
        for (std::size_t first = 0; first < marked.size(); first += m_resources.batchRows()) {
            progress.throwIfCancelled();
            std::vector<std::uint64_t> rows(std::min(m_resources.batchRows(), marked.size() - first));
            std::vector<std::uint32_t> cells(rows.size());
            for (std::size_t index = 0; index < rows.size(); ++index) {
                rows[index] = marked[first + index] & ~startsGroup;
                started += rows[index] != marked[first + index] ? 1 : 0;
                cells[index] = started - 1;
            }
            gather.aimAt(rows, *m_rows.table);
            gather.forEachFrame([&](Frame& frame, std::span<const std::uint32_t> places) {
                std::array<std::uint32_t, maxChunkRows> room;
                std::ranges::transform(places, room.begin(), [&](std::uint32_t place) { return cells[place]; });
                statistics.add(frame, hitsOf({room.data(), places.size()}), 0);
            });
        }
        std::vector<std::size_t> inOrder(firstRows.size());
        std::iota(inOrder.begin(), inOrder.end(), 0);
        return assemble(firstRows, statistics.finish(progress), inOrder);
    }

    Groups assemble(std::span<const std::uint64_t> rows, const std::vector<GridLayer>& layers,
                    std::span<const std::size_t> cells) const {
        Groups groups{std::vector<ChunkBuffer>(m_keys.size() + layers.size())};
        Gather gather;
        gather.aimAt(rows, *m_rows.table);
        for (const StepPtr& key : m_keys) {
            groups.columns.push_back(gather.read(*key, groups.buffers[groups.columns.size()]));
        }
        for (std::size_t index = 0; index < layers.size(); ++index) {
            groups.columns.push_back(valuesOf(index, layers[index], cells, groups.buffers[groups.columns.size()]));
        }
        m_rows.table->checkIntact();
        return groups;
    }

    Chunk valuesOf(std::size_t statistic, const GridLayer& layer, std::span<const std::size_t> cells,
                   ChunkBuffer& buffer) const {
        const DataType type = m_columns[statistic].type;
        if (type == DataType::Float64) {
            const std::span<double> values = buffer.values<double>(cells.size());
            std::ranges::transform(cells, values.begin(), [&](std::size_t cell) { return layer.values[cell]; });
            return Chunk::of(values);
        }
        const std::span<std::uint64_t> values = buffer.values<std::uint64_t>(cells.size());
        const std::span<std::uint8_t> nulls = buffer.nulls(cells.size());
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const Value value = layer.integers.empty() ? static_cast<std::uint64_t>(layer.values[cells[index]])
                                                       : layer.integers[cells[index]];
            if (std::holds_alternative<double>(value)) {
                fail("{0} does not fit in 64 bits; for a rounded one, write sum({1} * 1.0)",
                     m_statistics[statistic].text(), m_statistics[statistic].arguments[0].text());
            }
            const auto* whole = std::get_if<std::int64_t>(&value);
            nulls[index] = value == Value() ? 1 : 0;
            values[index] = nulls[index] != 0  ? 0
                            : whole != nullptr ? static_cast<std::uint64_t>(*whole)
                                               : std::get<std::uint64_t>(value);
        }
        return {type, values.size(), values.data(), nulls.data()};
    }

    void append(const Groups& groups) const {
        for (std::size_t column = 0; column < groups.columns.size(); ++column) {
            m_to[column].append(groups.columns[column]);
        }
    }

    const ChosenRows& m_rows;
    std::span<ColumnAppender> m_to;
    const Resources& m_resources;
    std::vector<SortKey> m_order;
    std::vector<StepPtr> m_keys;
    std::vector<Statistic> m_statistics;
    std::vector<ColumnInfo> m_columns;
};

} // namespace

ColumnInfo describeStatistic(const Statistic& statistic, const TableInfo& table) {
    CellStatistics::check(asComputed(statistic), table);
    ColumnInfo column{.type = statistic.weight ? DataType::Float64 : DataType::Int64, .description = statistic.text()};
    if (statistic.kind == Kind::Count) {
        return column;
    }
    const ColumnInfo argument = Scope(table).describe(statistic.arguments[0]);
    const bool isExtreme = statistic.kind == Kind::Min || statistic.kind == Kind::Max;
    if (statistic.weight || !isExact(argument.type) || !(isExtreme || statistic.kind == Kind::Sum)) {
        column.type = DataType::Float64;
    } else if (argument.type == DataType::UInt64 || (argument.type == DataType::Time && isExtreme)) {
        column.type = argument.type;
        column.timeUnit = argument.timeUnit;
    }
    const bool keepsUnit =
        statistic.kind != Kind::Variance && statistic.kind != Kind::Covariance && statistic.kind != Kind::Correlation;
    column.unit = keepsUnit ? argument.unit : "";
    return column;
}

std::int64_t groupRows(const ChosenRows& rows, const std::vector<Expression>& keys,
                       const std::vector<Statistic>& statistics, std::span<ColumnAppender> to,
                       const Resources& resources, const Progress& progress) {
    GroupBy groupBy(rows, keys, statistics, to, resources);
    if (keys.empty()) {
        return groupBy.asOneGroup(progress);
    }
    // Cells are made before the groups are known. Too few are soon found out, unless the table is sorted by its keys.
    const std::size_t most =
        resources.sizes.hashedGroups * 8 / std::max<std::size_t>(statistics.size() * resources.workers(), 8);
    for (const std::size_t capacity : {most / 128, most}) {
        try {
            return groupBy.byHashing(std::max<std::size_t>(capacity, 2), progress);
        } catch (const TooManyKeys&) {
            continue;
        }
    }
    return groupBy.bySorting(progress);
}

} // namespace milliard
