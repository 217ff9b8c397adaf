#pragma once

#include "core/document/commands.h"

namespace milliard {

/// The workspace and its history. Commands are the only way to change it. For one thread.
class Document {
public:
    const Workspace& workspace() const { return m_shown; }

    /// Called after every change of the workspace.
    void setListener(std::function<void()> listener) { m_listener = std::move(listener); }

    /// One step of undo, unless it changes nothing. A command that throws leaves everything as it was.
    void run(const Command& command);

    /// Shows a command's effect in place of any earlier preview, and records nothing. A drag is a series of previews
    /// that ends in run() or dropPreview().
    void preview(const Command& command);
    void dropPreview();
    /// A preview has changed a table, as the drag of a selection does.
    bool isProvisional() const { return m_isProvisional; }

    /// The labels of the steps that would be undone and redone; empty if there is none.
    std::string undoLabel() const { return m_done > 0 ? m_steps[m_done - 1].label : ""; }
    std::string redoLabel() const { return m_done < m_steps.size() ? m_steps[m_done].label : ""; }
    void undo();
    void redo();

    /// A line for each step that led to the workspace.
    std::vector<std::string> script() const;

private:
    struct Step {
        std::string label;
        std::string script;
        Workspace result;
    };

    Workspace recorded() const { return m_done > 0 ? m_steps[m_done - 1].result : Workspace{}; }
    Workspace applied(const Command& command) const;
    void show(Workspace workspace);

    std::vector<Step> m_steps;
    std::size_t m_done = 0;
    Workspace m_shown;
    bool m_isProvisional = false;
    /// Ids are not given twice, even after undo, so that nothing remembered by id passes to a stranger.
    int m_lastId = 0;
    std::function<void()> m_listener = [] {};
};

} // namespace milliard
