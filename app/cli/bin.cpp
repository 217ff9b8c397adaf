#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"
#include "core/engine/grid_rows.h"
#include "core/expr/compile.h"

#include <fmt/format.h>

namespace milliard::cli {
namespace {

GridRequest requestFor(Context& context, const BinOptions& options) {
    const auto readNumber = [&](const std::string& text) {
        Expression expression = context.read(text);
        within(text, [&] { return compileNumber(expression, context.table()->info()); });
        return expression;
    };
    GridRequest request;
    for (const BinOptions::Axis& axis : options.axes) {
        request.axes.push_back({readNumber(axis.expression), EvenBins{axis.range.low, axis.range.high, axis.bins}});
    }
    Statistic& statistic = request.statistics.front();
    within(options.statistic, [&] {
        statistic = Statistic::parse(options.statistic);
        for (Expression& argument : statistic.arguments) {
            argument = context.scope().resolve(argument);
            compileNumber(argument, context.table()->info());
        }
    });
    if (!options.weight.empty()) {
        statistic.weight = readNumber(options.weight);
    }
    return request;
}

Json gridJson(const GridRequest& request, const Grid& grid, const std::vector<double>& seconds) {
    Json shape = Json::array();
    std::ranges::transform(grid.axes, std::back_inserter(shape), binCount);
    Json values = Json::array();
    for (std::size_t cell = 0; cell < grid.layers[0].values.size(); ++cell) {
        values.push_back(jsonOf(cellValue(request.statistics[0], grid.layers[0], cell)));
    }
    return {{"shape", std::move(shape)}, {"values", std::move(values)}, {"inside", grid.inside},
            {"outside", grid.outside},   {"null", grid.null},           {"seconds", seconds}};
}

void printCells(const RowSource& cells) {
    const std::vector<ColumnInfo>& columns = cells.info().columns;
    std::vector<std::vector<std::string>> rows(1);
    std::vector<std::size_t> all;
    for (const ColumnInfo& column : columns) {
        all.push_back(all.size());
        rows[0].push_back(column.name);
    }
    const auto addRows = [&](std::size_t count, std::span<const Chunk> chunks) {
        for (std::size_t row = 0; row < count; ++row) {
            std::ranges::transform(chunks, std::back_inserter(rows.emplace_back()), [row](const Chunk& chunk) {
                const Value value = valueAt(chunk, row);
                return std::holds_alternative<double>(value) ? fmt::format("{:.10g}", toDouble(value)) : toText(value);
            });
        }
    };
    cells.read(all, addRows, {});
    printTable(rows, std::string(columns.size(), '>'));
}

} // namespace

void run(Context& context, const BinOptions& options) {
    constexpr std::int64_t mostCellsPrinted = 1000;
    const std::string& output = context.options().output;
    if (!output.empty()) {
        context.checkOutput();
    }
    const GridRequest request = requestFor(context, options);
    std::shared_ptr<const Grid> grid;
    std::vector<double> seconds;
    while (std::ssize(seconds) < options.repeat) {
        const Answer answer = context.ask(request);
        grid = answer.as<Grid>();
        seconds.push_back(answer.seconds);
    }

    const GridRows cells(request, grid, context.scope());
    if (!output.empty()) {
        context.write(cells);
    }
    if (context.options().json) {
        print(gridJson(request, *grid, seconds));
    } else if (output != "-") {
        if (output.empty() && cells.info().rows <= mostCellsPrinted) {
            printCells(cells);
        } else if (output.empty()) {
            fmt::print("{} cells; -o writes them, and --json prints them\n", withCommas(cells.info().rows));
        }
        fmt::print("{} rows inside, {} outside, {} null, in {:.3f} s\n", withCommas(grid->inside),
                   withCommas(grid->outside), withCommas(grid->null), fmt::join(seconds, ", "));
    }
}

} // namespace milliard::cli
