#include "app/cli/aggregate/explanation.h"

#include "core/base/text.h"
#include "core/base/text_table.h"

#include <fmt/ranges.h>

namespace milliard::cli {
namespace {

void drawChildren(const AggregateWork& work, std::optional<std::size_t> parent, const std::string& indent,
                  TextTable& lines) {
    auto left = std::ranges::count(work.tables, parent, &AggregateWork::HashTable::parent);
    for (std::size_t place = 0; place < work.tables.size(); ++place) {
        const AggregateWork::HashTable& table = work.tables[place];
        if (table.parent != parent) {
            continue;
        }
        const bool isLast = --left == 0;
        lines.push_back({fmt::format("{}{}{}{}", indent, isLast ? "└─ " : "├─ ", fmt::join(table.keys, ", "),
                                     table.isPhantom ? " (phantom)" : ""),
                         withCommas(static_cast<std::int64_t>(table.buckets)),
                         withCommas(std::llround(table.estimatedGroups)), fmt::format("{:.1f}", table.runLength),
                         withCommas(table.probes), fmt::format("{:.2f}%", 100 * table.predictedRate),
                         fmt::format("{:.2f}%", 100 * table.observedRate())});
        drawChildren(work, place, indent + (isLast ? "   " : "│  "), lines);
    }
}

} // namespace

Json planJson(const AggregateWork& work) {
    Json tables = Json::array();
    for (const AggregateWork::HashTable& table : work.tables) {
        tables.push_back({{"by", table.keys},
                          {"phantom", table.isPhantom},
                          {"parent", table.parent ? Json(*table.parent) : Json()},
                          {"buckets", table.buckets},
                          {"bytes", table.bytes},
                          {"groups", std::llround(table.estimatedGroups)},
                          {"run_length", table.runLength},
                          {"probes", table.probes},
                          {"predicted_rate", table.predictedRate},
                          {"observed_rate", table.observedRate()}});
    }
    return {{"tables", tables},
            {"probe_ns", work.probeCost},
            {"eviction_ns", work.evictionCost},
            {"row_ns", work.rowCost},
            {"flush_ms", work.flushCost / 1e6}};
}

std::string explanation(const Aggregates& results) {
    const AggregateWork& work = results.work;
    TextTable lines{
        {withCommas(results.rows) + " rows", "buckets", "groups", "run", "probes", "predicted", "observed"}};
    drawChildren(work, std::nullopt, "", lines);
    return alignedText(lines, "<>>>>>>") +
           fmt::format("{} probes at {:.1f} ns and {} evictions at {:.1f} ns make {:.1f} ns a row. "
                       "Predicted: {:.1f} ns a row, with a flush of {:.2f} ms.\n",
                       withCommas(work.probes), work.probeCost, withCommas(work.evictions), work.evictionCost,
                       work.countedCost() / static_cast<double>(std::max<std::int64_t>(results.rows, 1)), work.rowCost,
                       work.flushCost / 1e6);
}

} // namespace milliard::cli
