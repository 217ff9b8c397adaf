#pragma once

#include "core/document/commands.h"
#include "core/document/navigation.h"

namespace milliard {

/// What has been written into a table's source since it was opened. Undo does not take it back.
struct Saves {
    /// The state that the source holds.
    TableRef table;
    FileStamp stamp;
    /// A state that is being saved. The source holds it if, and only if, it has that time of modification.
    TableRef pending;
    std::int64_t pendingTime = 0;
};

/// The workspace and its history. Commands are the only way to change it. For one thread.
class Document {
public:
    /// An action that is not undone, such as a zoom or an export.
    struct Note {
        std::string line;
        /// The view, if the line says where that looks.
        ViewId view{};
    };

    struct Step {
        std::string label;
        std::vector<std::string> lines;
        Workspace result;
        /// What was done after it.
        std::vector<Note> notes;
    };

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
    std::string undoLabel() const { return m_steps[m_present].label; }
    std::string redoLabel() const { return m_present + 1 < m_steps.size() ? m_steps[m_present + 1].label : ""; }
    void undo() { stepTo(m_present - (m_present > 0 ? 1 : 0)); }
    void redo() { stepTo(m_present + 1); }

    /// The first is where the document started, and those after the present one have been undone.
    const std::vector<Step>& steps() const { return m_steps; }
    std::size_t presentStep() const { return m_present; }
    void stepTo(std::size_t step);
    void note(std::string line) { m_steps[m_present].notes.push_back({std::move(line)}); }
    /// The lines that lead to the workspace.
    std::vector<std::string> script() const;

    /// Forgets all else. `history` is the script that led to `workspace`.
    void startFrom(Workspace workspace, Navigation navigation, std::vector<std::string> history);

    /// Gives a table the rows that its growing file has now, in every step: undo does not take rows back. Throws Error,
    /// and changes nothing, if the table has edits or a definition no longer fits.
    void replaceRows(TableId table, const Engine::Opened& opened);

    const Navigation& navigation() const { return m_navigation; }
    void navigate(const std::function<void(Navigation&)>& move);

    Saves savesOf(const TableRef& table) const;
    void setSaves(const Saves& saves);
    /// Only a table with a source can have any.
    bool hasUnsavedEdits(const TableState& table) const;
    bool hasUnsavedEdits() const;

private:
    const Workspace& recorded() const { return m_steps[m_present].result; }
    Workspace applied(const Command& command) const;
    void show(Workspace workspace);
    void noteLooks();

    std::vector<Step> m_steps{1};
    std::size_t m_present = 0;
    Workspace m_shown;
    bool m_isProvisional = false;
    /// Ids are not given twice, even after undo, so that nothing remembered by id passes to a stranger.
    int m_lastId = 0;
    Navigation m_navigation;
    /// By the tables' identities.
    std::map<Digest, Saves> m_saves;
    std::function<void()> m_listener = [] {};
};

} // namespace milliard
