#include "app/cli/options.h"

#include "app/cli/options/command_line.h"
#include "core/formats/source.h"

namespace milliard::cli {
namespace {

void addWindowOptions(CommandLine& line, WindowOptions& window) {
    CLI::App& app = line.app();
    app.add_option("SOURCE", window.sources, "Files, folders, globs or databases to open in the window");
    app.add_flag("--demo", window.opensDemo, "Open the synthetic Milky Way");
    app.add_flag("--follow", window.follows, "Go on reading the text files as they grow");
    app.add_option("--screenshot", window.screenshot, "Draw the window to a PNG file and quit; needs no display")
        ->type_name("OUT");
    app.add_option("--attach", window.attachedScript,
                   "Run a script in the window, and print its table's selections until standard input ends")
        ->type_name("SCRIPT")
        ->excludes("--screenshot");
    app.add_flag("--force", line.common().force, "Replace the screenshot if it exists");
    line.addReadOptions(app);
}

/// Backwards, as the parser takes them.
std::vector<std::string> wordsToParse(int argc, char** argv) {
    std::vector<std::string> words(std::make_reverse_iterator(argv + argc), std::make_reverse_iterator(argv + 1));
    // A query may start with a comment, which would be taken for an option.
    for (std::string& word : words) {
        if (word.starts_with("--") && word.find('\n') < word.size() && words.back() == "query") {
            word.insert(0, " ");
        }
    }
    return words;
}

} // namespace

std::string CommonOptions::withReadOptions(const std::string& text) const {
    if (readOptions.empty()) {
        return text;
    }
    Source parsed = Source::parse(text);
    for (const auto& [key, value] : readOptions) {
        parsed.options.set(key, value);
    }
    return parsed.text();
}

std::variant<Invocation, int> parseCommandLine(int argc, char** argv) {
    CommandLine line;
    CLI::App& app = line.app();
    app.set_version_flag("--version", "milliard " MILLIARD_VERSION);
    app.require_subcommand(0, 1);
    auto& window = line.keep<WindowOptions>();
    addWindowOptions(line, window);
    for (const auto add :
         {addTableCommands, addPairCommands, addLearningCommands, addQueryCommands, addServeCommand, addToolCommands}) {
        add(line);
    }
    try {
        app.parse(wordsToParse(argc, argv));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "milliard: {}\nRun with --help to see the usage.\n", error.what());
        return 2;
    }
    if (app.get_subcommands().empty()) {
        line.choose(window);
    }
    return line.result();
}

} // namespace milliard::cli
