#include "app/cli/bench/stand_in_view.h"
#include "app/cli/bench/timing.h"
#include "app/cli/subcommands.h"
#include "core/select/region.h"
#include "core/sky/healpix.h"
#include "core/sky/sphere.h"

#include <numbers>

namespace milliard::cli {
namespace {

/// A wavy ring about a place in the first view.
struct Lasso {
    const StandInView& view;
    Point centre;
    /// As a share of the view's size.
    double radius = 0;

    /// Each `nudge` gives another condition, so that nothing is reused.
    Expression condition(int nudge) const {
        constexpr int vertices = 64;
        std::vector<Point> outline(vertices);
        for (int vertex = 0; vertex < vertices; ++vertex) {
            const double angle = 2 * std::numbers::pi * vertex / vertices;
            const double reach = radius * (1 + 0.3 * std::sin(5 * angle));
            outline[vertex] = placeAt({reach * std::cos(angle) + 1e-6 * nudge * radius, reach * std::sin(angle)});
        }
        const auto angles = view.axis(0).arguments();
        return (isOnSky() ? Region::skyPolygon(angles[0], angles[1], std::move(outline))
                          : Region::polygon(view.axis(0), view.axis(1), std::move(outline)))
            .condition();
    }

    bool isOnSky() const { return view.axis(0).isCallOf("healpix_x", 2) && view.axis(1).isCallOf("healpix_y", 2); }

    /// On the sky it stays within a hemisphere.
    Point placeAt(Point offset) const {
        if (!isOnSky()) {
            return {centre.x + view.home().x.size() * offset.x, centre.y + view.home().y.size() * offset.y};
        }
        const Vector3 middle = healpix::directionAt(centre);
        const auto [east, north] = tangentPlane(middle);
        const SkyPosition position = skyPosition(middle + offset.x * east + offset.y * north);
        return {position.longitude, position.latitude};
    }
};

} // namespace

void run(Context& context, const BenchLassoOptions& options) {
    RoutingEngine engine(context.executor());
    const Progress progress = context.progress("selecting");
    std::vector<StandInView> views;
    views.emplace_back(context, engine, std::vector{context.read(options.x), context.read(options.y)});
    for (const std::string& linked : options.linked) {
        views.emplace_back(context, engine, axesIn(context, linked));
    }
    std::vector<Query> homes(views.size());
    std::ranges::transform(views, homes.begin(), [](const StandInView& view) { return view.query(view.home()); });
    const std::shared_ptr<const Grid> plane = askTogether(engine, homes, Until::Exact, progress)[0].as<Grid>();
    waitUntilIdle(engine, context.progress("indexing"));
    const Yardstick yardstick = Yardstick::measure(context, options);

    // Every view shows the selection, the one that it is drawn in too, and the list of selections counts it.
    const auto follow = [&](const Expression& selection, Until until, std::size_t viewCount) {
        std::vector<Query> queries{views[0].query(selection)};
        queries[0].request = SummaryRequest();
        for (const StandInView& view : std::span(views).first(viewCount)) {
            queries.push_back(view.query(selection));
        }
        queries[std::min<std::size_t>(1, viewCount)].isUnderHand = true;
        for (Query& query : queries) {
            query.isProvisional = until == Until::Estimate;
            query.watching = {};
        }
        const Stopwatch stopwatch;
        const std::int64_t rows = askTogether(engine, queries, until, progress)[0].as<Summary>()->rows;
        return std::pair(stopwatch.elapsed(), static_cast<double>(rows) / static_cast<double>(yardstick.rows));
    };

    Json report = yardstick.json(context);
    std::vector<std::vector<std::string>> lines;
    int nudge = 0;
    for (const double wanted : options.fractions) {
        Lasso lasso{views[0], findExtreme(*plane, 8, Extreme::Densest)};
        for (Interval decades{-6, 0.5}; decades.size() > 0.002;) {
            lasso.radius = std::pow(10.0, decades.centre());
            const bool isTooSmall = follow(lasso.condition(0), Until::Estimate, 0).second < wanted;
            decades = isTooSmall ? Interval{decades.centre(), decades.high} : Interval{decades.low, decades.centre()};
        }
        std::vector<double> previews;
        std::vector<double> exacts;
        double fraction = 0;
        while (std::ssize(exacts) < options.repeat) {
            for (int move = 0; move < 3; ++move) {
                previews.push_back(follow(lasso.condition(++nudge), Until::Estimate, views.size()).first);
            }
            std::tie(exacts.emplace_back(), fraction) = follow(lasso.condition(++nudge), Until::Exact, views.size());
        }
        report["cases"].push_back(
            {{"fraction", fraction}, {"preview_ms", median(previews)}, {"exact_ms", median(exacts)}});
        lines.push_back(
            yardstick.line(fmt::format("{:.2f}% of the rows, during the drag", 100 * fraction), median(previews)));
        lines.push_back(yardstick.line(fmt::format("{:.2f}% of the rows, exact", 100 * fraction), median(exacts)));
    }
    if (context.options().json) {
        print(report);
        return;
    }
    yardstick.printHeading(context);
    printTable(lines, "<>>");
}

} // namespace milliard::cli
