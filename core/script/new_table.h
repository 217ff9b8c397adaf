#pragma once

#include "core/script/line.h"

// What the verbs that bring a table into the workspace have in common.
namespace milliard::script {

/// The words that end each such line.
struct Ending {
    Ending(Line& line, std::string usualTitle);

    std::string title;
    /// The table gets no views or columns unasked.
    bool isBare;
    std::function<void(const Command&)> run;
};

std::string unusedTitle(const Line& line, const std::string& wish, std::string_view gap = " ");

/// For a table that was made from others. Blocks.
std::vector<ViewSettings> viewsFor(const TableState& made, Engine& engine, const Progress& progress);

Job::Sequel announce(Stage& stage, const Ending& ending, const Command& command,
                     const std::vector<std::string>& warnings);

/// For a table from a source, whose first views it finds, and so blocks. The history gets `recorded`, or else a line
/// that opens that source.
Job::Sequel announceOpened(Stage& stage, const Ending& ending, const Engine::Opened& opened, const Progress& progress,
                           const std::string& recorded = {});

} // namespace milliard::script
