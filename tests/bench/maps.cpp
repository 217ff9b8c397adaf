// Times the scans of an all-sky map and of layers, for maps.py. It answers each line of its input, "sky", "arrows" or
// "ellipses", with a line of JSON. usage: maps FILE      It needs the demo's ra, dec, x, y, vx and vy.

#include "core/document/first_views.h"
#include "core/document/healpix_map.h"
#include "core/engine/local_engine.h"

#include <fmt/ranges.h>
#include <iostream>
#include <map>

using namespace milliard;

int main(int argc, char** argv) try {
    const Executor executor(2);
    LocalEngine engine(executor);
    const TableRef table = engine.openFirst(argc == 2 ? argv[1] : "", {}).table;
    const Scope scope(table->info());
    const auto named = Expression::named;
    const GridRequest sky{sheetAxes(skyView(scope, named("ra"), named("dec")), scope, 8, {{0, 4}, {0, 3}})};
    const auto velocities = [&](Statistic::Kind kind) {
        return GridRequest{{{named("x"), EvenBins{-20, 20, 32}}, {named("y"), EvenBins{-20, 20, 32}}},
                           {{kind, {named("vx"), named("vy")}}}};
    };
    const std::map<std::string, GridRequest> requests{{"sky", sky},
                                                      {"arrows", velocities(Statistic::Kind::Vector)},
                                                      {"ellipses", velocities(Statistic::Kind::Tensor)}};

    for (std::string line; std::getline(std::cin, line);) {
        const Answer answer = engine.await({.table = table, .request = requests.at(line), .mayReuse = false});
        const GridLayer& layer = answer.as<Grid>()->layers[0];
        // Sums that do not depend on the order of the cells.
        std::array<double, 3> sums{};
        for (std::size_t cell = 0; cell < layer.values.size(); ++cell) {
            sums[0] += layer.values[cell] * layer.values[cell];
            if (!layer.moments.empty() && layer.values[cell] > 0) {
                sums[1] += std::hypot(layer.moments[cell].x.mean, layer.moments[cell].y.mean);
                sums[2] += layer.moments[cell].covariance();
            }
        }
        std::cout << fmt::format(R"({{"seconds": {}, "sums": [{}]}})", answer.seconds, fmt::join(sums, ", ")) << '\n'
                  << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
