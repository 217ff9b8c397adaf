#include "app/cli/bench/stand_in_view.h"
#include "app/cli/bench/timing.h"
#include "app/cli/subcommands.h"

#include <random>

namespace milliard::cli {
namespace {

constexpr double deepestZoom = 10'000;
/// Each about doubles the zoom, so each needs tiles of a new level.
constexpr int stepsDown = 13;
constexpr int jumps = 120;
constexpr std::string_view oneAxis = "one axis";

struct Step {
    std::string_view kind;
    Box viewport;
    double time = 0;
    bool wasMostlyUncached = false;
    std::vector<Bins> bins;
    std::int64_t inside = 0;
};

Box around(const Box& home, Point centre, Point zoom) {
    const auto range = [](Interval whole, double middle, double factor) {
        return Interval{middle - whole.size() / factor / 2, middle + whole.size() / factor / 2};
    };
    return {range(home.x, centre.x, zoom.x), range(home.y, centre.y, zoom.y)};
}

/// The places of a few rows from all over the table.
std::vector<Point> placesOfRows(Context& context, const StandInView& view, std::mt19937_64& random) {
    std::vector<Point> places;
    for (int row = 0; row < jumps; ++row) {
        const auto first = static_cast<std::int64_t>(random() % context.table()->info().rows);
        context.engine().await(
            {context.table(), {}, RowsRequest{{view.axis(0), view.axis(1)}, first, 1}}, {}, [&](const Batch& batch) {
                const Point place{toDouble(valueAt(batch.columns[0], 0)), toDouble(valueAt(batch.columns[1], 0))};
                places.push_back(view.home().contains(place) ? place
                                                             : Point{view.home().x.centre(), view.home().y.centre()});
            });
    }
    return places;
}

std::vector<Step> planFlight(Context& context, Engine& scout, const StandInView& view) {
    const Box home = view.home();
    const auto gridOf = [&](const Box& viewport) {
        return scout.await(view.query(viewport), context.progress("scouting")).as<Grid>();
    };
    Point densest = findExtreme(*gridOf(home), 1, Extreme::Densest);
    densest = findExtreme(*gridOf(around(home, densest, {100, 100})), 8, Extreme::Densest);
    const Point sparsest = findExtreme(*gridOf(home), 32, Extreme::Sparsest);
    const auto zoomAt = [](double step) { return std::pow(deepestZoom, step / stepsDown); };

    std::vector<Step> steps{{"zoom in", home}};
    for (const Point target : {densest, sparsest}) {
        for (int step = 1; step <= stepsDown; ++step) {
            const Box box = around(home, target, {zoomAt(step), zoomAt(step)});
            const Box beside{box.x.shifted(0.4 * box.x.size()), box.y};
            steps.insert(steps.end(),
                         {{"zoom in", box}, {"pan", beside}, {"pan", {beside.x, box.y.shifted(-0.4 * box.y.size())}}});
        }
        for (int step = stepsDown - 1; step >= 0; --step) {
            steps.push_back({"zoom out", around(home, target, {zoomAt(step + 0.5), zoomAt(step + 0.5)})});
        }
    }
    // Two in three go where a row is, as people would, and so mostly where rows are dense.
    std::mt19937_64 random(1);
    const auto share = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
    for (const Point row : placesOfRows(context, view, random)) {
        const Point anywhere{home.x.at(share()), home.y.at(share())};
        const double zoom = zoomAt(std::lerp(2, stepsDown, share()));
        steps.push_back({"jump", around(home, steps.size() % 3 == 0 ? anywhere : row, {zoom, zoom})});
    }
    for (int step = 1; step <= stepsDown; ++step) {
        steps.push_back({oneAxis, {around(home, densest, {zoomAt(step), 1}).x, home.y}});
        steps.push_back({oneAxis, {home.x, around(home, densest, {1, zoomAt(step)}).y}});
    }
    return steps;
}

void fly(Context& context, const std::vector<Expression>& axes, std::vector<Step>& steps) {
    // A new engine has no tiles, and finds the index on the disk, as at the next opening.
    RoutingEngine engine(context.executor());
    const StandInView view(context, engine, axes);
    const Progress progress = context.progress("flying");
    for (Step& step : steps) {
        const Stopwatch stopwatch;
        const Answer answer = engine.await(view.query(step.viewport), Progress(progress.stopToken()));
        step.time = stopwatch.elapsed();
        step.wasMostlyUncached = 2 * answer.newTiles > answer.tiles;
        step.bins = answer.as<Grid>()->axes;
        step.inside = answer.as<Grid>()->inside;
    }
}

/// Without a kind, of all but the zooms of one axis.
Json spreadOf(std::span<const Step> steps, std::string_view kind = {}) {
    std::vector<double> times;
    int uncached = 0;
    for (const Step& step : steps) {
        if (kind.empty() ? step.kind != oneAxis : step.kind == kind) {
            times.push_back(step.time);
            uncached += step.wasMostlyUncached ? 1 : 0;
        }
    }
    return {{"steps", times.size()},
            {"mostly_uncached", uncached},
            {"median", median(times)},
            {"p95", quantile(times, 0.95)},
            {"max", quantile(times, 1)}};
}

Json stepJson(const Step& step) {
    Json axes = Json::array();
    for (const Bins& bins : step.bins) {
        axes.push_back({edgeOf(bins, 0), edgeOf(bins, binCount(bins)), binCount(bins)});
    }
    return {{"kind", step.kind}, {"axes", axes}, {"inside", step.inside}, {"ms", step.time}};
}

void printReport(const Context& context, const Yardstick& yardstick, const Json& report) {
    const double writing = report["index_write_ms"];
    yardstick.printHeading(context);
    printTable({yardstick.line("first picture", report["first_picture_ms"]),
                yardstick.line("building the index", report["index_ms"].get<double>() - writing),
                yardstick.line("writing it to disk", writing)},
               "<>>");
    fmt::print("The index takes {:.2f} bytes a row.\n\n",
               report["index_bytes"].get<double>() / static_cast<double>(yardstick.rows));

    std::vector<std::vector<std::string>> lines{{"", "steps", "mostly uncached", "median", "", "95%", "", "worst", ""}};
    const auto addLine = [&](const std::string& label, const Json& spread) {
        std::vector<std::string>& line =
            lines.emplace_back(std::vector{label, spread["steps"].dump(), spread["mostly_uncached"].dump()});
        for (const char* figure : {"median", "p95", "max"}) {
            const std::vector<std::string> cells = yardstick.line({}, spread[figure]);
            line.insert(line.end(), cells.begin() + 1, cells.end());
        }
    };
    addLine("zooms, pans and jumps", report["step_ms"]);
    for (const auto& kind : report["kinds"].items()) {
        addLine(kind.key(), kind.value());
    }
    printTable(lines, "<>>>>>>>>");
}

} // namespace

void run(Context& context, const BenchFlightOptions& options) {
    const std::vector<Expression> axes{context.read(options.x), context.read(options.y)};
    double firstPicture = 0;
    Engine::Indexing::Cost index;
    std::vector<Step> steps;
    {
        RoutingEngine engine(context.executor(), {.preparation = Tuning::Preparation::Afresh});
        const Stopwatch stopwatch;
        const StandInView view(context, engine, axes);
        askTogether(engine, std::array{view.query(view.home())}, Until::Estimate, context.progress("scanning"));
        firstPicture = stopwatch.elapsed();
        engine.await(view.query(view.home()), context.progress("scanning"));
        // A filter's plane is indexed once the view moves.
        engine.await(view.query({view.home().x.scaled(0.25, view.home().x.centre()), view.home().y}),
                     context.progress("scanning"));
        index = waitUntilIdle(engine, context.progress("indexing")).latest.value_or(index);
        steps = planFlight(context, engine, view);
    }
    fly(context, axes, steps);
    const Yardstick yardstick = Yardstick::measure(context, options);

    Json report = yardstick.json(context);
    report.update({{"first_picture_ms", firstPicture},
                   {"index_ms", 1000 * index.seconds},
                   {"index_write_ms", 1000 * index.secondsWriting},
                   {"index_bytes", index.bytes},
                   {"steps", spreadOf(steps)["steps"]},
                   {"step_ms", spreadOf(steps)}});
    for (const Step& step : steps) {
        report["kinds"][std::string(step.kind)] = spreadOf(steps, step.kind);
    }
    std::ranges::transform(steps, std::back_inserter(report["flight"]),
                           [](const Step& step) { return stepJson(step); });
    context.options().json ? print(report) : printReport(context, yardstick, report);
}

} // namespace milliard::cli
