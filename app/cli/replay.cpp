#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "app/gui/application.h"
#include "core/script/manual.h"
#include "core/script/text_file.h"
#include "widgets/scripting/script_runner.h"

#include <iostream>
#include <iterator>

namespace milliard::cli {

// The subcommands of the command language: run and help.

void run(Context& context, const RunOptions& options) {
    const bool isPiped = options.script == "-";
    const std::string name = isPiped ? "standard input" : options.script;
    const std::string bytes =
        isPiped ? std::string(std::istreambuf_iterator(std::cin), {}) : script::readTextFile(options.script);

    const Application application(Application::Screen::None);
    Session session(context.engine());
    ScriptRunner runner(session, context.executor());
    script::Layout layout;
    std::string output;
    script::Stage& stage = runner.stage();
    stage.mayReplace = context.options().force;
    stage.layout = [&layout] { return layout; };
    stage.arrange = [&layout](const script::Layout& given) { layout = given; };
    stage.warn = [](const std::string& warning) {
        clearProgress();
        fmt::print(stderr, "milliard: warning: {}\n", warning);
    };
    stage.print = [&](const std::string& text) {
        clearProgress();
        output += text;
        fmt::print("{}", context.options().json ? "" : text);
        std::fflush(stdout);
    };

    std::string failure;
    runner.replay(script::linesOfScript(bytes), name, [&failure](const std::string& error) { failure = error; });
    waitUntilSettled(session, context.progress("running"));
    clearProgress();
    if (!failure.empty()) {
        throw Error(failure);
    }
    for (const TableState& table : session.workspace().tables) {
        if (session.document().hasUnsavedEdits(table)) {
            stage.warn(fmt::format("the edits of {} were not saved into its file", table.title));
        }
    }
    if (context.options().json) {
        print({{"output", output}});
    }
}

void run(Context& /*context*/, const HelpOptions& options) {
    fmt::print("{}", script::helpOn(options.topic));
}

} // namespace milliard::cli
