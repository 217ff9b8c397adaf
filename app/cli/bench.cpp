#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"

namespace milliard::cli {
namespace {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

} // namespace

void run(Context& context, const BenchScanOptions& options) {
    constexpr std::int64_t side = 1024;
    const std::vector<Expression> axes{context.read(options.x), context.read(options.y)};
    // This first pass also brings the columns into memory.
    const auto summary = context.ask(SummaryRequest{axes}).as<Summary>();
    GridRequest grid;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const ColumnSummary& column = summary->columns[index];
        if (column.count == 0) {
            fail("{} has no values to bin", axes[index].text());
        }
        const Interval range = padded({toDouble(column.min), toDouble(column.max)});
        grid.axes.push_back({axes[index], EvenBins{range.low, range.high, side}});
    }

    std::vector<double> scans;
    std::vector<double> reads;
    while (std::ssize(scans) < options.repeat) {
        reads.push_back(1000 * context.ask(ChecksumRequest{axes}).seconds);
        scans.push_back(1000 * context.ask(grid).seconds);
    }
    if (context.options().json) {
        print({{"rows", summary->rows},
               {"scan_ms", median(scans)},
               {"read_ms", median(reads)},
               {"threads", context.executor().workers()}});
        return;
    }
    const auto line = [&](std::string label, double ms) {
        return std::vector{std::move(label), fmt::format("{:.1f} ms", ms),
                           fmt::format("{:.0f} million rows/s", static_cast<double>(summary->rows) / ms / 1000)};
    };
    fmt::print("{} rows on {} threads, median of {} runs\n", withCommas(summary->rows), context.executor().workers(),
               options.repeat);
    printTable({line("only reading", median(reads)), line("1024 x 1024 grid", median(scans))}, "<>>");
}

} // namespace milliard::cli
