#include "app/cli/options/command_line.h"
#include "core/base/limits.h"

namespace milliard::cli {

void addServeCommand(CommandLine& line) {
    auto& options = line.keep<ServeOptions>();
    CLI::App* command = line.addTask("serve", "Offer tables to other Milliards, and over TAP and cone search", options);
    command->add_option("SOURCE", options.tables, "A table to offer, perhaps as NAME=SOURCE")->required();
    command->add_option("--token-file", options.tokenFile, "Ask every client for the word in this file")
        ->type_name("F");
    const auto add = [&](const std::string& name, auto& value, const std::string& type, const std::string& help) {
        return command->add_option(name, value, help)->type_name(type)->capture_default_str();
    };
    add("--port", options.http.port, "P", "0 picks a free one")->check(CLI::Range(0, 65'535).description(""));
    add("--bind", options.http.address, "ADDRESS", "Any but loopback needs a token");
    add("--public-url", options.http.publicUrl, "URL", "Where clients find it, if a proxy stands in front");
    CLI::Option* certificate =
        add("--tls-certificate", options.http.certificateFile, "F", "Speak TLS, with this chain in PEM");
    certificate->needs(add("--tls-key", options.http.keyFile, "F", "Its key in PEM")->needs(certificate));
    add("--title", options.tap.title, "TEXT", "For the registry record");
    add("--publisher", options.tap.publisher, "TEXT", "For the registry record");
    add("--ivoid", options.tap.ivoid, "ID", "For the registry record");

    addCount(command, "--max-rows", options.tap.rows, "Of a result; 1e7 by default");
    const CLI::Validator seconds = CLI::Range(1, node::TapSettings::secondsKept).description("");
    add("--sync-seconds", options.tap.syncSeconds, "N", "The longest that a query or a cone may take")->check(seconds);
    add("--async-seconds", options.tap.asyncSeconds, "N", "The longest that a job may run")->check(seconds);
    add("--jobs", options.tap.jobs, "N", "Run so many queries at once, and as many jobs")
        ->check(CLI::Range(1, limits::threads).description(""));
    const auto addSize = [&](const std::string& name, auto& bytes, const std::string& help) {
        add(name, bytes, "SIZE", help)
            ->transform(CLI::AsSizeValue(true).description(""))
            ->check(CLI::Range(0.0, 1e18).description(""))
            ->default_str(fmt::format("{}M", bytes / 1'000'000));
    };
    addSize("--max-upload", options.http.uploadBytes, "Of a query's uploads; 0 for none");
    addSize("--max-disk", options.diskBytes, "For uploads, work and results together");
    addSize("--memory", options.memoryBytes, "For each query's sorts, joins and matches");
    addSize("--engine-memory", options.engineBytes, "For the caches that milliard:// clients share");
    line.addReadOptions(*command);
}

} // namespace milliard::cli
