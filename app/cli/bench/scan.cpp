#include "app/cli/bench/timing.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"

namespace milliard::cli {

void run(Context& context, const BenchScanOptions& options) {
    const Yardstick times = Yardstick::measure(context, options);
    if (context.options().json) {
        print(times.json(context));
        return;
    }
    const auto line = [&](std::string label, double ms) {
        return std::vector{std::move(label), fmt::format("{:.1f} ms", ms),
                           fmt::format("{:.0f} million rows/s", static_cast<double>(times.rows) / ms / 1000)};
    };
    fmt::print("{} rows on {} threads, median of {} runs\n", withCommas(times.rows), context.executor().workers(),
               options.repeat);
    printTable({line("only reading", times.read), line("1024 x 1024 grid", times.scan)}, "<>>");
}

} // namespace milliard::cli
