#pragma once

#include "app/cli/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <list>

namespace milliard::cli {

/// The parser, what it fills in, and the options that several subcommands share.
class CommandLine {
public:
    CLI::App& app() { return m_app; }
    CommonOptions& common() { return m_result.common; }
    const Invocation& result() const { return m_result; }

    /// A place for the parser to write into, which lasts as long as this.
    template <class Options>
    Options& keep(Options initial = {}) {
        return std::get<Options>(m_kept.emplace_back(std::move(initial)));
    }

    template <class Options>
    void choose(const Options& options) {
        m_result.task = options;
    }

    /// `options`, which must be kept, become the task if this subcommand is chosen.
    template <class Options>
    CLI::App* addTask(CLI::App& parent, const std::string& name, const std::string& help, const Options& options) {
        return addSubcommand(parent, name, help)->callback([this, &options] { choose(options); });
    }

    template <class Options>
    CLI::App* addTask(const std::string& name, const std::string& help, const Options& options) {
        return addTask(m_app, name, help, options);
    }

    void addSource(CLI::App* command);
    void addFilteredSource(CLI::App* command);
    void addReadOptions(CLI::App& command);
    CLI::Option* addOutput(CLI::App* command, const std::string& name, const std::string& help);

private:
    CLI::App* addSubcommand(CLI::App& parent, const std::string& name, const std::string& help);

    CLI::App m_app{"Milliard explores tables of a billion rows. Without a subcommand it opens the window.", "milliard"};
    Invocation m_result;
    std::list<decltype(Invocation::task)> m_kept;
};

/// People write counts as 1e9 too.
std::optional<std::int64_t> countIn(std::string_view text);

void addCount(CLI::App* command, const std::string& name, std::int64_t& count, const std::string& help,
              std::int64_t least = 0);
void addColumns(CLI::App* command, std::vector<std::string>& columns);

template <class Choice>
void addChoice(CLI::App* command, const std::string& name, Choice& choice, std::span<const std::string_view> names,
               const std::string& help, std::ptrdiff_t first = 0) {
    const auto read = [&choice, names, first](const std::string& text) {
        choice = static_cast<Choice>(first + (std::ranges::find(names, text) - names.begin()));
    };
    command->add_option_function<std::string>(name, read, help)
        ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
}

// One for each of the other files in this folder.
void addTableCommands(CommandLine& line);
void addPairCommands(CommandLine& line);
void addLearningCommands(CommandLine& line);
void addQueryCommands(CommandLine& line);
void addServeCommand(CommandLine& line);
void addToolCommands(CommandLine& line);

} // namespace milliard::cli
