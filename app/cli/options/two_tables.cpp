#include "app/cli/options/command_line.h"
#include "core/document/typed.h"

namespace milliard::cli {
namespace {

void addTwoTables(CommandLine& line, CLI::App* command, PairOptions& options) {
    command->add_option("A", line.common().source, "The first table")->required();
    command->add_option("B", options.second, "The second table")->required();
    line.addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
    command->add_option("--where", line.common().where, "Only the rows of A where this is true")->type_name("EXPR");
    command->add_option("--where-right", options.secondWhere, "The same for B")->type_name("EXPR");
    addChoice(command, "--keep", options.keep, keepNames, "Which rows without a partner stay; by default none (inner)");
    line.addReadOptions(*command);
}

void addJoin(CommandLine& line) {
    auto& options = line.keep<JoinOptions>();
    CLI::App* command = line.addTask("join", "Join two tables on keys", options);
    addTwoTables(line, command, options);
    command->add_option("--on", options.keys, "A key of both, or one of each; repeat it for each key")
        ->type_name("KEY[=KEY]")
        ->allow_extra_args(false)
        ->required();
    command->add_option("--tolerance", options.tolerance, "Numeric keys may differ by this much")
        ->check(CLI::NonNegativeNumber);
}

void addMatch(CommandLine& line) {
    auto& options = line.keep<MatchOptions>();
    CLI::App* command = line.addTask("match", "Cross-match two tables on the sky", options);
    addTwoTables(line, command, options);
    const auto readAngle = [&options](const std::string& text) {
        try {
            options.radius = readRadius(text);
        } catch (const Error& error) {
            throw CLI::ValidationError("--radius", error.what());
        }
    };
    CLI::App* reach = command->add_option_group("Reach", "How far apart a pair may be")->require_option(1, 3);
    reach->add_option_function<std::string>("--radius", readAngle, "Such as 1arcsec, 500mas, 2arcmin or 0.5deg")
        ->type_name("ANGLE");
    addChoice(command, "--find", options.find, findNames,
              "All pairs; the nearest for each row of A (best1, the default) or of B; or one to one");
    for (const auto& [name, side] : {std::pair("--left", &options.left), {"--right", &options.right}}) {
        const std::string table = side == &options.left ? "A" : "B";
        const auto addList = [&](const std::string& flag, std::vector<std::string>& parts, const std::string& help) {
            return command->add_option_function<std::string>(
                flag, [&parts](const std::string& text) { parts = splitAtCommas(text); }, help);
        };
        addList(name, side->position, "The position in " + table + "; by default, found by UCD or name")
            ->type_name("RA,DEC");
        addList(std::string(name) + "-motion", side->motion, "Move " + table + " by its proper motions, in mas/yr")
            ->type_name("PMRA,PMDEC,YEARS");
        reach
            ->add_option(std::string(name) + "-error", side->error,
                         "Each row's error in " + table + "; a pair lies within the sum of its two")
            ->type_name("EXPR");
    }
}

} // namespace

void addPairCommands(CommandLine& line) {
    addJoin(line);
    addMatch(line);
}

} // namespace milliard::cli
