#pragma once

#include "core/document/document.h"
#include "core/scan/executor.h"

#include <filesystem>

namespace milliard::remote {
struct Step;
}

namespace milliard::samp {
class Bridge;
}

namespace milliard::script {

/// Where a window's parts are. Only the window knows what the entries mean.
using Layout = std::map<std::string, std::string>;

/// What a script acts on, and how it reaches whoever runs it.
struct Stage {
    Engine& engine;
    const Executor& executor;
    Document& document;
    /// Gets whole lines that a command was asked for.
    std::function<void(const std::string&)> print = [](const std::string&) {};
    /// Gets what was done, and what is amiss.
    std::function<void(const std::string&)> inform = [](const std::string&) {};
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    /// These two are called from the thread of a query to archives: with each step that ends, and with a job's phase.
    std::function<void(const remote::Step&)> reportStep = [](const remote::Step&) {};
    std::function<void(const std::string&)> reportPhase = [](const std::string&) {};
    std::function<Layout()> layout = [] { return Layout(); };
    std::function<void(const Layout&)> arrange = [](const Layout&) {};
    /// Called before a table's file is replaced, once the document tells of it.
    std::function<void()> beforeSave = [] {};
    /// Gets the workspace file that has been opened whole or saved, or an empty path after one was opened in part.
    std::function<void(const std::filesystem::path&)> adopt = [](const std::filesystem::path&) {};
    /// Files are replaced without the word `force`.
    bool mayReplace = false;
    /// To other programs. Whoever first needs it makes it.
    std::shared_ptr<samp::Bridge> bridge;
};

} // namespace milliard::script
