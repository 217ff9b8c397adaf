#pragma once

#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "core/document/typed.h"
#include "core/document/workspace.h"
#include "core/expr/scope.h"
#include "core/routing/routing_engine.h"

namespace milliard::cli {

/// What every subcommand works with. Its functions throw Error and Cancelled.
class Context {
public:
    explicit Context(CommonOptions options);

    const CommonOptions& options() const { return m_options; }
    const Executor& executor() const { return m_executor; }
    Engine& engine() { return m_engine; }
    Progress progress(std::string label) { return m_terminal.progress(std::move(label)); }

    /// These open the source at their first call, and print its warnings.
    std::vector<TableRef> allTables();
    const TableRef& table();
    Scope scope();
    /// Opens another source with the same options.
    TableRef open(const std::string& source);
    /// From NAME=SOURCE, or from a source that goes by its file's name.
    TableState openNamed(const std::string& text);
    /// Prints its warnings too.
    TableRef derive(const Derivation& derivation, std::string label);
    /// Those that a table gets unasked.
    std::vector<Definition> virtualColumnsOf(const TableRef& table);

    /// Checked and resolved.
    Expression read(const std::string& text);
    std::optional<Expression> where();

    /// About the rows that pass --where, computed afresh.
    Answer ask(Request request);

    /// Refuses an output that cannot be written, before any work is spent on it.
    void checkOutput() const;
    void write(const RowSource& rows);
    /// The same, and says so.
    void writeAndReport(const RowSource& rows);

private:
    CommonOptions m_options;
    Terminal m_terminal;
    Executor m_executor;
    RoutingEngine m_engine;
    TableRef m_table;
    std::vector<Definition> m_virtualColumns;
};

} // namespace milliard::cli
