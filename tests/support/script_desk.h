#pragma once

#include "core/routing/routing_engine.h"
#include "core/script/interpreter.h"
#include "tests/support/files.h"

namespace milliard::test {

/// A document and an engine of its own, worked through lines of the command language in a folder.
class ScriptDesk {
public:
    explicit ScriptDesk(const Folder& folder);
    ~ScriptDesk();

    /// Returns what the lines printed, with runs of blanks made one. Throws Error.
    std::string run(std::string_view lines);
    /// All that a user could see: every definition and view, and a checksum of the values of each column and selection.
    std::string state();
    /// An expression's values in the table of that title, parted by blanks.
    std::string values(std::string_view title, std::string_view expression);

    Executor executor{2};
    RoutingEngine engine{executor};
    Document document;
    script::Stage stage{engine, executor, document};
    std::string warnings;

private:
    std::string valuesOf(const TableState& table, const Expression& expression);

    script::Interpreter m_interpreter{stage};
    std::filesystem::path m_earlierFolder = std::filesystem::current_path();
};

} // namespace milliard::test
