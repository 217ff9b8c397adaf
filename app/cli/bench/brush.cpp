#include "app/cli/bench/stand_in_view.h"
#include "app/cli/bench/timing.h"
#include "app/cli/subcommands.h"
#include "core/base/error.h"
#include "core/select/region.h"

namespace milliard::cli {
namespace {

constexpr int steps = 100;

/// A fifth of the bars, which sweeps across them and changes its width on the way back.
Expression brushAt(const Axis& bars, int step) {
    const std::int64_t count = binCount(bars.bins);
    const std::int64_t stops = std::max<std::int64_t>(count - count / 5, 1);
    const std::int64_t first = step % stops;
    const std::int64_t end = std::min(first + count / 5 + 1 + step / stops, count);
    return Region::range(bars.expression, edgeOf(bars.bins, first), edgeOf(bars.bins, end)).condition();
}

bool areEqual(const Answer& a, const Answer& b) {
    if (const auto summary = a.as<Summary>()) {
        return summary->rows == b.as<Summary>()->rows;
    }
    const auto contents = [](const Grid& grid) {
        return std::tie(grid.layers[0].values, grid.inside, grid.outside, grid.null);
    };
    return contents(*a.as<Grid>()) == contents(*b.as<Grid>());
}

} // namespace

void run(Context& context, const BenchBrushOptions& options) {
    RoutingEngine engine(context.executor());
    const Progress progress = context.progress("brushing");
    std::vector<StandInView> views;
    views.emplace_back(context, engine, std::vector{context.read(options.x)});
    views.emplace_back(context, engine, std::vector{context.read(options.y)});
    for (const std::string& linked : options.linked) {
        views.emplace_back(context, engine, axesIn(context, linked));
    }
    std::vector<Query> homes(views.size());
    std::ranges::transform(views, homes.begin(), [](const StandInView& view) { return view.query(view.home()); });
    askTogether(engine, homes, Until::Exact, progress);
    waitUntilIdle(engine, context.progress("indexing"));
    const Yardstick yardstick = Yardstick::measure(context, options);

    // Every view shows the selection, the brushed one too, and the list of selections counts it.
    const Axis bars = std::get<GridRequest>(homes[0].request).axes[0];
    const auto queriesAt = [&](int step) {
        std::vector<Query> queries{views[0].query(brushAt(bars, step))};
        queries[0].request = SummaryRequest();
        for (const StandInView& view : views) {
            queries.push_back(view.query(brushAt(bars, step)));
        }
        queries[1].isUnderHand = true;
        for (Query& query : queries) {
            query.isProvisional = true;
            query.watching = {};
        }
        return queries;
    };

    // The hand moves at the rate of frames, and gets estimates until the phantoms are ready.
    constexpr int mostFirstSteps = 40;
    const auto isExact = [](const Answer& answer) { return answer.status == Answer::Status::Exact; };
    const Stopwatch sinceStart;
    int step = 0;
    for (; step < mostFirstSteps &&
           !std::ranges::all_of(askTogether(engine, queriesAt(step), Until::Estimate, progress), isExact);
         ++step) {
    }
    waitUntilIdle(engine, progress);
    const double untilExact = sinceStart.elapsed();

    std::vector<double> times;
    std::vector<Answer> answers;
    int fromPhantoms = 0;
    while (std::ssize(times) < steps) {
        const std::vector<Query> queries = queriesAt(++step);
        const Stopwatch stopwatch;
        answers = askTogether(engine, queries, Until::Exact, progress);
        times.push_back(stopwatch.elapsed());
        fromPhantoms += std::ranges::count(answers, Answer::Way::Phantom, &Answer::way) == std::ssize(answers) ? 1 : 0;
    }

    std::vector<Query> plain = queriesAt(step);
    for (Query& query : plain) {
        query.mayReuse = query.wantsEstimates = false;
    }
    const Stopwatch stopwatch;
    const std::vector<Answer> scanned = askTogether(engine, plain, Until::Exact, progress);
    const double scannedStep = stopwatch.elapsed();
    if (!std::ranges::equal(answers, scanned, areEqual)) {
        fail("the last step's counts differ from a plain scan's");
    }

    clearProgress();
    if (context.options().json) {
        Json report = yardstick.json(context);
        report["phantom_ms"] = untilExact;
        report["steps"] = steps;
        report["phantom_steps"] = fromPhantoms;
        report["step_ms"] = {{"median", median(times)}, {"p95", quantile(times, 0.95)}, {"max", quantile(times, 1)}};
        report["scanned_step_ms"] = scannedStep;
        print(report);
        return;
    }
    yardstick.printHeading(context);
    printTable({yardstick.line("from the first move until the phantoms are ready", untilExact),
                yardstick.line(fmt::format("an exact step, median ({} of {} from phantoms)", fromPhantoms, steps),
                               median(times)),
                yardstick.line("an exact step, slowest", quantile(times, 1)),
                yardstick.line("the same step by a plain scan", scannedStep)},
               "<>>");
}

} // namespace milliard::cli
