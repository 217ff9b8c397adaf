#include "app/cli/options/command_line.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/source.h"

#include <cmath>

namespace milliard::cli {

CLI::App* CommandLine::addSubcommand(CLI::App& parent, const std::string& name, const std::string& help) {
    CLI::App* command = parent.add_subcommand(name, help);
    command->add_flag("--json", m_result.common.json, "Print one JSON object");
    command->add_option("--threads", m_result.common.threads, "Use this many threads; by default, one a core")
        ->check(CLI::Range(1, limits::threads));
    return command;
}

void CommandLine::addSource(CLI::App* command) {
    command
        ->add_option("SOURCE", m_result.common.source,
                     "A file, folder, quoted glob or database; #2 or #NAME picks a table")
        ->required();
    addReadOptions(*command);
}

void CommandLine::addFilteredSource(CLI::App* command) {
    addSource(command);
    command->add_option("--where", m_result.common.where, "Only the rows where this is true")->type_name("EXPR");
}

void CommandLine::addReadOptions(CLI::App& command) {
    const auto add = [&](const std::string& key, const std::string& values, const std::string& help) {
        const auto note = [this, key](const std::vector<std::string>& texts) {
            try {
                for (const std::string& text : texts) {
                    ReadOptions().set(key, text);
                    m_result.common.readOptions.emplace_back(key, text);
                }
            } catch (const Error& error) {
                throw CLI::ValidationError("--" + key, error.what());
            }
        };
        command.add_option_function<std::vector<std::string>>("--" + key, note, help)
            ->type_name(values)
            ->allow_extra_args(false)
            ->group("Reading");
    };
    add("separator", "CHAR|tab|space", "What lies between cells");
    add("header-row", "LINE", "The line that holds the names; 0 for none");
    add("encoding", "NAME", "Such as windows-1252; UTF-8 by default");
    add("decimal", "point|comma", "The decimal mark");
    add("date-order", "dmy|mdy", "How to read 01/02/2024");
    add("type", "COLUMN=TYPE", "Such as id=string; repeat it for each column");
    add("colfits", "no", "Read a FITS table of one row as that, and not as a column in each cell");
}

CLI::Option* CommandLine::addOutput(CLI::App* command, const std::string& name, const std::string& help) {
    command->add_flag("--force", m_result.common.force, "Replace the output file if it exists");
    return command->add_option(name, m_result.common.output, help);
}

std::optional<std::int64_t> countIn(std::string_view text) {
    const double number = numberIn<double>(text).value_or(-1);
    const bool isCount = number >= 0 && number < 0x1p63 && number == std::floor(number);
    return isCount ? std::optional(static_cast<std::int64_t>(number)) : std::nullopt;
}

void addCount(CLI::App* command, const std::string& name, std::int64_t& count, const std::string& help,
              std::int64_t least) {
    const auto read = [name, &count, least](const std::string& text) {
        if (!countIn(text)) {
            throw CLI::ValidationError(name, "write a whole number, such as 1000 or 1e9, not " + text);
        }
        if (countIn(text) < least) {
            throw CLI::ValidationError(name, fmt::format("it must be at least {}", least));
        }
        count = *countIn(text);
    };
    command->add_option_function<std::string>(name, read, help)->type_name("N");
}

void addColumns(CLI::App* command, std::vector<std::string>& columns) {
    command->add_option("--column", columns, "A column to write; repeat it for each. By default, all")
        ->type_name("NAME|NAME=EXPR")
        ->allow_extra_args(false);
}

} // namespace milliard::cli
