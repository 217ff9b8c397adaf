#pragma once

#include <string>
#include <vector>

namespace milliard::script {

/// One of the pages under docs/, which are built into the program.
struct ManualPage {
    /// Its file's stem.
    std::string name;
    std::string title;
    std::string markdown;
};

/// In the order in which a new user needs them.
const std::vector<ManualPage>& manualPages();

/// Written from the registry. docs/functions.md is a copy, for those who read the manual outside the program.
std::string functionsPage();

/// A page by its name; else the lines on a command or a function; for no topic, the list of pages. Throws Error.
std::string helpOn(std::string_view topic);

} // namespace milliard::script
