#include "app/cli/options/command_line.h"

namespace milliard::cli {
namespace {

CLI::App* addLearning(CommandLine& line, const std::string& name, const std::string& help, LearnOptions& options) {
    CLI::App* command = line.addTask(name, help, options);
    line.addFilteredSource(command);
    line.addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
    command->add_option("--on", options.features, "What to tell the rows apart by")
        ->type_name("EXPR,EXPR…")
        ->allow_extra_args(false)
        ->required();
    addColumns(command, options.columns);
    command->add_flag_callback(
        "--unscaled", [&options] { options.settings.isScaled = false; },
        "Do not divide each expression by its interquartile range");
    addCount(command, "--sample", options.settings.fittedRows, "Of more rows, fit about so many, and then label all",
             1);
    addCount(command, "--seed", options.settings.seed, "The same seed gives the same result; 0 by default");
    return command;
}

void addCluster(CommandLine& line) {
    auto& options = line.keep<LearnOptions>();
    CLI::App* command = addLearning(line, "cluster", "Write a table with a column of its rows' clusters", options);
    Learning& settings = options.settings;
    addChoice(command, "--method", settings.method, std::span(methodNames).first(3), "hdbscan by default");
    addCount(command, "--clusters", settings.clusters, "kmeans, gmm: how many; 8 by default", 1);
    addCount(command, "--min-size", settings.leastSize,
             "hdbscan: the fewest rows of a cluster; by default 20, or 0.05% if that is more", 2);
    addCount(command, "--neighbours", settings.neighbours,
             "hdbscan: that measure the density; by default the least size, up to 20", 1);
    command->add_flag("--leaves", settings.takesLeaves, "hdbscan: take the finest clusters, and not the most lasting");
    command->add_flag("--probability", options.wantsProbability, "hdbscan, gmm: add cluster_probability");
}

void addClassify(CommandLine& line) {
    auto& options =
        line.keep<LearnOptions>({.settings = {.method = Learning::Method::Forest}, .wantsProbability = true});
    CLI::App* command =
        addLearning(line, "classify", "Learn from the rows that have a label, and give one to all", options);
    Learning& settings = options.settings;
    command->add_option("--label", options.classes, "A row's class; null where it is not known")
        ->type_name("EXPR")
        ->required();
    addChoice(command, "--method", settings.method, std::span(methodNames).subspan(3), "forest by default", 3);
    addCount(command, "--trees", settings.trees, "forest: how many; 100 by default", 1);
    addCount(command, "--neighbours", settings.neighbours, "neighbours: how many vote; 5 by default", 1);
}

} // namespace

void addLearningCommands(CommandLine& line) {
    addCluster(line);
    addClassify(line);
}

} // namespace milliard::cli
