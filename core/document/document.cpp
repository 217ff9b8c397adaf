#include "core/document/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace milliard {
namespace {

bool haveSameContent(const Workspace& a, const Workspace& b) {
    return a.tables == b.tables && a.views == b.views;
}

/// Says which ids the command gave, and spells out the columns and views that it brought unasked, so that no replay
/// depends on a guess.
std::vector<std::string> linesFor(const Command& command, const Workspace& result, int lastIdBefore) {
    const TableState* made = result.findTable(TableId{lastIdBefore + 1});
    if (made == nullptr && result.lastId <= lastIdBefore + 1) {
        return {command.script + (result.lastId > lastIdBefore ? fmt::format(" as {}", result.lastId) : "")};
    }
    std::vector lines{command.script};
    if (made != nullptr) {
        lines[0] += fmt::format(" named {} bare as {}", scriptWord(made->title), lastIdBefore + 1);
        for (const Definition& column : made->virtualColumns) {
            lines.push_back(commands::defineColumn(made->id, column).script);
        }
    }
    for (const ViewSettings& view : result.views) {
        if (static_cast<int>(view.id) > lastIdBefore) {
            lines.push_back(fmt::format("{} as {}", commands::addView(view).script, static_cast<int>(view.id)));
        }
    }
    return lines;
}

} // namespace

Workspace Document::applied(const Command& command) const {
    Workspace workspace = recorded();
    workspace.lastId = m_lastId;
    command.apply(workspace);
    workspace.dropUnusedAnnexes();
    workspace.settleGuests();
    return workspace;
}

void Document::show(Workspace workspace) {
    m_shown = std::move(workspace);

    m_isProvisional = m_shown.tables != recorded().tables;
    m_listener();
}

void Document::run(const Command& command) {
    Workspace result = applied(command);
    const int lastIdBefore = std::exchange(m_lastId, result.lastId);
    if (!haveSameContent(result, recorded())) {
        m_steps.resize(++m_present);
        m_steps.push_back({command.label, linesFor(command, result, lastIdBefore), result});
        noteLooks();
    }
    show(std::move(result));
}

void Document::preview(const Command& command) {
    show(applied(command));
}

void Document::dropPreview() {
    show(recorded());
}

void Document::stepTo(std::size_t step) {
    m_present = std::min(step, m_steps.size() - 1);
    noteLooks();
    show(recorded());
}

std::vector<std::string> Document::script() const {
    std::vector<std::string> lines;
    for (const Step& step : std::span(m_steps).first(m_present + 1)) {
        lines.insert(lines.end(), step.lines.begin(), step.lines.end());
        std::ranges::transform(step.notes, std::back_inserter(lines), &Note::line);
    }
    return lines;
}

void Document::startFrom(Workspace workspace, Navigation navigation, std::vector<std::string> history) {
    // The new ids may be old ones, so whoever goes by them first sees all go.
    m_steps = {Step()};
    m_present = 0;
    show({});
    m_saves.clear();
    m_lastId = workspace.lastId;
    m_navigation = std::move(navigation);
    m_steps = {{{}, std::move(history), std::move(workspace)}};
    noteLooks();
    show(recorded());
}

void Document::replaceRows(TableId table, const Engine::Opened& opened) {
    std::vector<Workspace> results;
    for (const Step& step : m_steps) {
        Workspace& result = results.emplace_back(step.result);
        if (result.findTable(table) == nullptr) {
            continue;
        }
        TableState& state = result.table(table);
        if (state.stored->derivation() != nullptr) {
            fail("the table has been edited");
        }
        const bool isRetyped = !std::ranges::equal(
            state.info().columns, opened.table->info().columns,
            [](const ColumnInfo& a, const ColumnInfo& b) { return a.name == b.name && a.type == b.type; });
        state.stored = state.table = opened.table;
        state.warnings = opened.warnings;
        result.settleGuests();
        if (isRetyped) {
            result.check(table);
        }
    }
    for (std::size_t step = 0; step < results.size(); ++step) {
        m_steps[step].result = std::move(results[step]);
    }
    show(recorded());
}

void Document::navigate(const std::function<void(Navigation&)>& move) {
    move(m_navigation);
    noteLooks();
}

void Document::noteLooks() {
    std::vector<Note>& notes = m_steps[m_present].notes;
    for (const ViewSettings& view : recorded().views) {
        const std::string home = fmt::format("view {} look", static_cast<int>(view.id));
        const std::string line = home + m_navigation.script(view);
        const auto latestLine = [&]() -> const std::string& {
            for (std::size_t step = m_present + 1; step-- > 0;) {
                const std::vector<Note>& earlier = m_steps[step].notes;
                if (const auto found = std::ranges::find(earlier.rbegin(), earlier.rend(), view.id, &Note::view);
                    found != earlier.rend()) {
                    return found->line;
                }
            }
            // That of a reopened workspace is in the history that it came with.
            const std::vector<std::string>& history = m_steps[0].lines;
            const auto found = std::find_if(history.rbegin(), history.rend(),
                                            [&](const std::string& old) { return old.starts_with(home); });
            return found != history.rend() ? *found : home;
        };
        if (latestLine() == line) {
            continue;
        }
        // A flight of many zooms is one line.
        if (!notes.empty() && notes.back().view == view.id) {
            notes.pop_back();
        }
        notes.push_back({line, view.id});
    }
}

Saves Document::savesOf(const TableRef& table) const {
    const auto found = m_saves.find(table->identity());
    return found != m_saves.end() ? found->second : Saves{withoutEdits(table), table->stamp()};
}

void Document::setSaves(const Saves& saves) {
    m_saves[saves.table->identity()] = saves;
    m_listener();
}

bool Document::hasUnsavedEdits(const TableState& table) const {
    return !table.stored->source().empty() && savesOf(table.stored).table != table.stored;
}

bool Document::hasUnsavedEdits() const {
    return std::ranges::any_of(m_shown.tables, [this](const TableState& table) { return hasUnsavedEdits(table); });
}

} // namespace milliard
