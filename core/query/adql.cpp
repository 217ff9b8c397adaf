#include "core/query/adql.h"

#include "core/base/utf8.h"
#include "core/engine/tuning.h"
#include "core/query/meaning/binder.h"
#include "core/query/running/runner.h"

#include <algorithm>
#include <random>

namespace milliard::adql {
namespace {

bool deservesSkyIndex(const TableState& table) {
    return table.info().rows >= Tuning().largeRows;
}

} // namespace

void checkSyntax(std::string_view text, std::span<const std::string> userFunctions) {
    parse(text, userFunctions);
}

std::string describe(const ExpressionError& error, std::string_view text) {
    const std::string_view before = text.substr(0, error.position());
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const std::size_t character = characterCount(line) + 1;
    return fmt::format("line {}, character {} of the query: {}", std::ranges::count(before, '\n') + 1, character,
                       error.what());
}

PreparedQuery::PreparedQuery(std::string_view text, std::span<const TableState> tables,
                             std::span<const std::string> userFunctions)
    : PreparedQuery(parse(text, userFunctions), tables) {}

PreparedQuery::PreparedQuery(const Statement& statement, std::span<const TableState> tables) {
    try {
        m_plan = std::make_shared<Plan>(Binder(statement, tables, std::random_device()()).plan());
    } catch (const ExpressionError&) {
        throw;
    } catch (const Error& error) {
        throw ExpressionError(error.what(), 0);
    }
}

const std::vector<std::string>& PreparedQuery::warnings() const {
    return m_plan->warnings;
}

std::vector<std::string> PreparedQuery::explain() const {
    std::vector<std::string> lines;
    int steps = 0;
    Runner runner(
        [&](const Derivation&, const std::string& description) {
            lines.push_back(fmt::format("step {}: {}", ++steps, description));
            return TableRef();
        },
        [&](const TableState& table, const SkyColumns& position) {
            if (deservesSkyIndex(table)) {
                lines.push_back(fmt::format("cone: look up the sky index of {} on {}, {}", table.title,
                                            position.longitude.text(), position.latitude.text()));
            }
        });
    const std::string last = runner.run(*m_plan).second;
    lines.push_back("result: " + last);
    return lines;
}

PreparedQuery::Outcome PreparedQuery::run(Engine& engine, SkyIndexes indexes, const Progress& progress) const {
    const double share = 1 / std::max(static_cast<double>(explain().size()) - 1, 1.0);
    double done = 0;
    const auto nextPart = [&] {
        done += share;
        return progress.part(done - share, done);
    };

    Outcome outcome{.warnings = warnings()};
    Runner runner(
        [&](const Derivation& derivation, const std::string&) {
            const Engine::Opened made = engine.derive(derivation, nextPart());
            std::ranges::copy_if(made.warnings, std::back_inserter(outcome.warnings), [&](const std::string& warning) {
                return std::ranges::count(outcome.warnings, warning) == 0;
            });
            return made.table;
        },
        [&](const TableState& table, const SkyColumns& position) {
            if (indexes == SkyIndexes::Make && table.table->abilities().hasRowNumbers && deservesSkyIndex(table)) {
                engine.await({table.table, {}, SkyIndexRequest{position}}, nextPart());
            }
        });
    outcome.result = runner.run(*m_plan).first;
    return outcome;
}

} // namespace milliard::adql
