#include "app/cli/options/command_line.h"
#include "core/base/limits.h"

namespace milliard::cli {
namespace {

void addQuery(CommandLine& line) {
    auto& options = line.keep<QueryOptions>();
    CLI::App* command = line.addTask("query", "Run an ADQL query", options);
    command->add_option("ADQL", options.text, "The query, in quotes")->required();
    command->add_option("--table", options.tables, "A table that it may use; repeat it for each")
        ->type_name("[NAME=]SOURCE")
        ->allow_extra_args(false);
    line.addOutput(command, "-o,--output",
                   "Its suffix names the format; by default -, which is CSV on standard output");
    command->preparse_callback([&line](std::size_t) { line.common().output = "-"; });
    CLI::Option* tap =
        command->add_option("--tap", options.tap, "Send it to this TAP service; a --table is then TAP_UPLOAD.NAME")
            ->type_name("URL");
    command->add_option("--node", options.nodes, "The TAP service of the tables written NAME:table; repeat it for each")
        ->type_name("NAME=URL[,MIRROR…]")
        ->allow_extra_args(false)
        ->excludes(tap);
    command->add_flag("--async", options.isAsync, "Ask services for jobs, which may take far longer");
    addCount(command, "--maxrec", options.maxRows, "With --tap, the most rows; by default all that it gives");
    command->get_option("--maxrec")->needs(tap);
    command->add_flag("--explain", options.explains, "Print the steps; only a query to services is run for that");
    command->add_flag("--check", options.onlyChecks, "Only check the syntax");
    command->add_option("--udf", options.userFunctions, "A function that an archive declares; repeat it for each")
        ->type_name("NAME")
        ->allow_extra_args(false);
    line.addReadOptions(*command);
}

void addAggregate(CommandLine& line) {
    auto& options = line.keep<AggregateOptions>();
    CLI::App* command = line.addTask("aggregate", "Many group-bys in one pass; SOURCE - is a CSV stream", options);
    line.addFilteredSource(command);
    command->add_option("--by", options.groupings, "The keys of a group-by; repeat it for each")
        ->type_name("EXPR[,EXPR…]")
        ->allow_extra_args(false)
        ->required();
    command
        ->add_option("--stat", options.statistics,
                     "count (the default); count, nulls, sum, mean, min or max of (EXPR); repeat it for each")
        ->type_name("S")
        ->allow_extra_args(false);
    CLI::Option* window =
        command->add_option("--window", options.window, "Give results whenever this rises, such as floor(time/60)")
            ->type_name("EXPR");
    command
        ->add_option("--memory", options.memoryBytes,
                     "For each thread's small hash tables, such as 64K or 1M; by default, a core's own cache")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(CLI::Range(std::size_t{1}, limits::aggregateBytes).description(""))
        ->type_name("SIZE");
    command
        ->add_option("--stall", options.stallMilliseconds, "The longest that a window's flush may take; 100 by default")
        ->check(CLI::PositiveNumber.description(""))
        ->type_name("MS")
        ->needs(window);
    command->add_flag("--no-phantoms", options.forbidsPhantoms, "Feed every group-by from the rows");
    command->add_flag("--explain", options.explains, "Draw the feeding tree, with predicted and observed rates");
    command->add_flag("--follow", options.follows, "Go on reading a text file as it grows");
}

} // namespace

void addQueryCommands(CommandLine& line) {
    addQuery(line);
    addAggregate(line);
}

} // namespace milliard::cli
