#include "app/cli/options/command_line.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/sky/sky_chart.h"

namespace milliard::cli {
namespace {

BinOptions::Axis axisIn(const std::string& text) {
    std::string_view rest = text;
    const auto takeLast = [&rest] {
        const std::size_t colon = rest.rfind(':');
        const std::string_view last = colon == std::string_view::npos ? "" : rest.substr(colon + 1);
        rest = rest.substr(0, colon);
        return last;
    };
    const auto bins = countIn(takeLast());
    const auto high = numberIn<double>(takeLast());
    const auto low = numberIn<double>(takeLast());
    if (!bins || !high || !low) {
        throw CLI::ValidationError("--axis", "write EXPR:LO:HI:N, such as ra:0:360:256, not " + text);
    }
    return {std::string(rest), {*low, *high}, *bins};
}

Size sizeIn(const std::string& text) {
    constexpr int smallestSide = 200;
    const std::size_t cross = lowered(text).find('x');
    const Size size{numberIn<int>(text.substr(0, cross)).value_or(0),
                    cross == std::string::npos ? 0 : numberIn<int>(text.substr(cross + 1)).value_or(0)};
    if (std::min(size.width, size.height) < smallestSide || std::max(size.width, size.height) > limits::figureSide) {
        throw CLI::ValidationError("--size", fmt::format("write WxH, each from {} to {} pixels, not {}", smallestSide,
                                                         limits::figureSide, text));
    }
    return size;
}

void addInfo(CommandLine& line) {
    line.addSource(line.addTask("info", "List a file's tables and their columns", line.keep<InfoOptions>()));
}

void addStats(CommandLine& line) {
    auto& options = line.keep<StatsOptions>();
    CLI::App* command = line.addTask("stats", "Count, extremes, mean, deviation and quantiles", options);
    line.addFilteredSource(command);
    command->add_option("EXPR", options.expressions, "By default, every numeric and bool column");
    command->add_option("--quantiles", options.quantiles, "Exact ones, such as 0.5,0.9")
        ->check(CLI::Range(0.0, 1.0))
        ->delimiter(',')
        ->allow_extra_args(false);
    command->add_option("--repeat", options.repeat, "Scan this many times, for timing")->check(CLI::PositiveNumber);
}

void addCheck(CommandLine& line) {
    line.addFilteredSource(
        line.addTask("check", "Look for sentinels, duplicate ids and other faults", line.keep<CheckOptions>()));
}

void addBin(CommandLine& line) {
    auto& options = line.keep<BinOptions>();
    CLI::App* command = line.addTask("bin", "Bin rows on a grid of any number of axes", options);
    line.addFilteredSource(command);
    const auto readAxes = [&options](const std::vector<std::string>& texts) {
        std::ranges::transform(texts, std::back_inserter(options.axes), axisIn);
    };
    command
        ->add_option_function<std::vector<std::string>>("--axis", readAxes,
                                                        "N bins from LO to HI; repeat it for each axis")
        ->type_name("EXPR:LO:HI:N")
        ->allow_extra_args(false)
        ->required();
    command->add_option("--stat", options.statistic,
                        "count; sum, mean, min, max, std, var, median, mad or nulls of (EXPR); cov or corr of "
                        "(EXPR, EXPR); quantile(EXPR, SHARE)");
    command->add_option("--weight", options.weight, "Each row's weight")->type_name("EXPR");
    command->add_option("--repeat", options.repeat, "Scan this many times, for timing")->check(CLI::PositiveNumber);
    line.addOutput(command, "-o,--output", "Write the cells as a table")->type_name("OUT");
}

void addPlot(CommandLine& line) {
    auto& options = line.keep<PlotOptions>();
    CLI::App* command = line.addTask("plot", "Draw a density map, the sky, or a histogram of x alone", options);
    line.addFilteredSource(command);
    command->add_option("-x", options.x, "The horizontal axis")->type_name("EXPR")->required();
    CLI::Option* y = command->add_option("-y", options.y, "The vertical axis")->type_name("EXPR");
    command->add_option("--sky", options.sky, "Take x and y for longitude and latitude, in this projection")
        ->check(CLI::IsMember(std::vector<std::string>(skyProjectionNames.begin(), skyProjectionNames.end())))
        ->needs(y);
    command->add_option("--select", options.selection, "Highlight the rows where this is true")->type_name("EXPR");
    command
        ->add_option_function<std::string>(
            "--size", [&options](const std::string& text) { options.size = sizeIn(text); },
            "In pixels; 900x600 by default")
        ->type_name("WxH");
    command->add_flag("--dark", options.isDark, "Draw on a dark background");
    line.addOutput(command, "-o,--output", "A PNG, PDF or SVG file")->type_name("OUT")->required();
}

void addConvert(CommandLine& line) {
    auto& options = line.keep<ConvertOptions>();
    CLI::App* command = line.addTask("convert", "Write a table in another format", options);
    line.addFilteredSource(command);
    line.addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
    addColumns(command, options.columns);
    CLI::Option* sort =
        command
            ->add_option("--sort", options.sortKeys, "Sort by this, stably and with nulls last; repeat it for each key")
            ->type_name("EXPR")
            ->allow_extra_args(false);
    command->add_flag("--descending", options.isDescending, "Sort the greatest first")->needs(sort);
    addCount(command, "--limit", options.limit, "Write at most this many rows");
}

} // namespace

void addTableCommands(CommandLine& line) {
    addInfo(line);
    addStats(line);
    addCheck(line);
    addBin(line);
    addPlot(line);
    addConvert(line);
}

} // namespace milliard::cli
