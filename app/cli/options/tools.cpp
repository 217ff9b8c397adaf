#include "app/cli/options/command_line.h"

namespace milliard::cli {
namespace {

void addRun(CommandLine& line) {
    auto& replay = line.keep<RunOptions>();
    auto& manual = line.keep<HelpOptions>();
    CLI::App* command = line.addTask("run", "Replay a script, without a display", replay);
    command->add_option("SCRIPT", replay.script, "A file, or - for standard input")->required();
    command->add_flag("--force", line.common().force, "Replace the files that it writes, if they exist");
    line.app()
        .add_subcommand("help", "Print a page of the manual")
        ->callback([&line, &manual] { line.choose(manual); })
        ->add_option("TOPIC", manual.topic, "A page, a command of scripts, or a function");
}

void addDemo(CommandLine& line) {
    auto& options = line.keep<DemoOptions>();
    CLI::App* command = line.addTask("demo", "Write a synthetic Milky Way", options);
    line.addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
    addCount(command, "--rows", options.rows, "3e6 by default");
    command->add_option("--columns", options.columns, "Such as l,b,g_mag. By default, all")
        ->delimiter(',')
        ->allow_extra_args(false);
    command->add_flag("--float32", options.float32, "Store real numbers in 4 bytes instead of 8");
    command
        ->add_option_function<std::string>(
            "--order",
            [&options](const std::string& order) {
                options.order = order == "sky" ? DemoOrder::Sky : DemoOrder::Shuffled;
            },
            "The order of the rows")
        ->check(CLI::IsMember({"shuffled", "sky"}));
    command->add_option("--seed", options.seed, "The same seed gives the same stars")->check(CLI::NonNegativeNumber);
}

void addBench(CommandLine& line) {
    auto& lassoOptions = line.keep<BenchLassoOptions>();
    auto& brushOptions = line.keep<BenchBrushOptions>();
    CLI::App* bench = line.app().add_subcommand("bench", "Time the engine")->require_subcommand(1);
    const auto add = [&](const std::string& name, const std::string& help, auto& options) {
        CLI::App* command = line.addTask(*bench, name, help, options);
        line.addFilteredSource(command);
        command->add_option("-x", options.x, "The first axis")->type_name("EXPR")->required();
        command->add_option("-y", options.y, "The second axis")->type_name("EXPR")->required();
        command->add_option("--repeat", options.repeat, "Report the median of this many scans or lassos")
            ->check(CLI::PositiveNumber);
        command
            ->add_option("--linked", options.linked,
                         "A histogram or density view that follows the lasso; repeat it for each")
            ->type_name("EXPR[,EXPR]")
            ->allow_extra_args(false);
        return command;
    };
    add("scan", "Time a 1024 x 1024 grid against only reading its columns", line.keep<BenchScanOptions>());
    add("flight", "Index a plane, and time a view's zooms, pans and jumps in it", line.keep<BenchFlightOptions>());
    CLI::App* brush =
        line.addTask(*bench, "brush", "Time how soon linked views follow a histogram's brush", brushOptions);
    line.addFilteredSource(brush);
    brush->add_option("-x", brushOptions.x, "The brushed histogram")->type_name("EXPR")->required();
    brush->add_option("-y", brushOptions.y, "A histogram that follows it")->type_name("EXPR")->required();
    brush->add_option("--linked", brushOptions.linked, "Another histogram or a density view; repeat it for each")
        ->type_name("EXPR[,EXPR]")
        ->allow_extra_args(false);
    add("lasso", "Time how soon linked views follow a lasso", lassoOptions)
        ->add_option("--fraction", lassoOptions.fractions,
                     "The share of the rows in a lasso; by default 0.005, 0.02 and 0.2")
        ->check(CLI::Range(0.0, 1.0))
        ->delimiter(',')
        ->allow_extra_args(false);
}

} // namespace

void addToolCommands(CommandLine& line) {
    addRun(line);
    addDemo(line);
    addBench(line);
}

} // namespace milliard::cli
