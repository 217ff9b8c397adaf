#include "app/cli/subcommands.h"
#include "core/base/overloaded.h"

#include <cstdio>

namespace {

using namespace milliard;

void perform(const cli::Invocation& invocation) {
    std::visit(Overloaded{[&](const cli::WindowOptions& options) { cli::run(invocation.common, options); },
                          [&](const auto& options) {
                              cli::Context context(invocation.common);
                              cli::run(context, options);
                          }},
               invocation.task);
    if (std::fflush(stdout) != 0) {
        fail("cannot write to standard output: {}", std::generic_category().message(errno));
    }
}

} // namespace

int main(int argc, char** argv) {
    const auto parsed = cli::parseCommandLine(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) {
        return *status;
    }
    try {
        perform(std::get<cli::Invocation>(parsed));
        return 0;
    } catch (const std::bad_alloc&) {
        std::fputs("milliard: there is not enough memory\n", stderr);
    } catch (const std::exception& error) {
        cli::clearProgress();
        fmt::print(stderr, "milliard: {}\n", error.what());
    }
    return 1;
}
