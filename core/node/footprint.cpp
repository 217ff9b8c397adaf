#include "core/node/footprint.h"

#include "core/table/memory_column.h"

#include <fmt/ranges.h>

namespace milliard::node {
namespace {

using CellsByOrder = std::vector<std::vector<std::int64_t>>;

/// `covered` are of one order, and rise.
CellsByOrder withSiblingsMerged(std::vector<std::int64_t> covered, int order) {
    CellsByOrder cells(order + 1);
    for (; order > 0; --order) {
        std::vector<std::int64_t> parents;
        for (std::size_t index = 0; index < covered.size(); ++index) {
            if (covered[index] % 4 == 0 && index + 3 < covered.size() && covered[index + 3] == covered[index] + 3) {
                parents.push_back(covered[index] / 4);
                index += 3;
            } else {
                cells[order].push_back(covered[index]);
            }
        }
        covered = std::move(parents);
    }
    cells[0] = std::move(covered);
    return cells;
}

} // namespace

Footprint::Footprint(std::vector<std::uint8_t> isCovered) {
    std::vector<std::int64_t> covered;
    for (std::int64_t cell = 0; cell < std::ssize(isCovered); ++cell) {
        if (isCovered[cell] != 0) {
            covered.push_back(cell);
        }
    }
    for (int order = finestOrder;; --order) {
        m_cells = withSiblingsMerged(covered, order);
        std::size_t count = 0;
        for (const std::vector<std::int64_t>& cells : m_cells) {
            count += cells.size();
        }
        if (count <= mostCells) {
            return;
        }
        std::ranges::transform(covered, covered.begin(), [](std::int64_t cell) { return cell / 4; });
        covered.erase(std::ranges::unique(covered).begin(), covered.end());
    }
}

Footprint Footprint::of(Engine& engine, const TableRef& table, const SkyColumns& position, const Progress& progress) {
    const Expression cell = Expression::call(
        "healpix", {Expression::literal(std::int64_t{finestOrder}), position.longitude, position.latitude});
    std::vector<std::uint8_t> isCovered(healpix::cellCount(finestOrder));
    engine.await({table, {}, RowsRequest{{cell}}}, progress, [&](const Batch& batch) {
        const Chunk& cells = batch.columns[0];
        for (std::size_t row = 0; row < batch.rows; ++row) {
            if (cells.nulls == nullptr || cells.nulls[row] == 0) {
                isCovered[cells.values<std::int64_t>()[row]] = 1;
            }
        }
    });
    return Footprint(std::move(isCovered));
}

Footprint Footprint::unionOf(std::span<const Footprint> parts) {
    std::vector<std::uint8_t> isCovered(healpix::cellCount(finestOrder));
    for (const Footprint& part : parts) {
        for (std::size_t order = 0; order < part.m_cells.size(); ++order) {
            const std::int64_t width = std::int64_t{1} << 2 * (finestOrder - order);
            for (const std::int64_t cell : part.m_cells[order]) {
                std::fill_n(isCovered.begin() + cell * width, width, 1);
            }
        }
    }
    return Footprint(std::move(isCovered));
}

std::string Footprint::text() const {
    std::vector<std::string> orders;
    for (std::size_t order = 0; order < m_cells.size(); ++order) {
        const std::vector<std::int64_t>& cells = m_cells[order];
        std::vector<std::string> runs;
        for (std::size_t first = 0, last = 0; first < cells.size(); first = ++last) {
            while (last + 1 < cells.size() && cells[last + 1] == cells[last] + 1) {
                ++last;
            }
            runs.push_back(std::to_string(cells[first]) + (last > first ? fmt::format("-{}", cells[last]) : ""));
        }
        // The last order stands there even without cells, since it tells the resolution.
        if (!runs.empty() || order + 1 == m_cells.size()) {
            orders.push_back(fmt::format("{}/{}", order, fmt::join(runs, " ")));
        }
    }
    return fmt::format("{}", fmt::join(orders, " "));
}

Table Footprint::table() const {
    std::vector<std::int32_t> numbers;
    for (std::size_t order = 0; order < m_cells.size(); ++order) {
        for (const std::int64_t cell : m_cells[order]) {
            numbers.push_back(static_cast<std::int32_t>((std::int64_t{4} << 2 * order) + cell));
        }
    }
    Table table{{.name = "MOC",
                 .rows = std::ssize(numbers),
                 .columns = {{.name = "UNIQ", .type = DataType::Int32, .mayHoldNulls = false}}},
                {std::make_shared<MemoryColumn>(Chunk::of(std::span(numbers)))}};
    const std::string order = std::to_string(m_cells.size() - 1);
    // The last two are for readers of MOC 1.
    table.info.origin.keywords = {{"MOCVERS", "2.0"},  {"MOCDIM", "SPACE"},   {"ORDERING", "NUNIQ"},
                                  {"COORDSYS", "C"},   {"MOCORD_S", order},   {"MOCTYPE", "CATALOG"},
                                  {"MOCORDER", order}, {"PIXTYPE", "HEALPIX"}};
    return table;
}

} // namespace milliard::node
