#pragma once

#include "core/document/workspace.h"
#include "core/engine/engine.h"

namespace milliard {

/// One edit of the workspace.
struct Command {
    /// Follows "Undo" in the menu.
    std::string label;
    std::string script;
    /// Throws Error to refuse.
    std::function<void(Workspace&)> apply;
};

namespace commands {

Command openTable(const Engine::Opened& opened, const std::string& title, const std::vector<ViewSettings>& views,
                  const std::vector<Definition>& virtualColumns = {});
Command closeTable(TableId table);

/// `replaced` names the virtual column that this one takes the place of, if any. Its users follow a new name.
Command defineColumn(TableId table, const Definition& column, const std::string& replaced = {});
Command removeColumn(TableId table, const std::string& name);

/// Makes the selection if there is none of that name, and shows it.
Command setSelection(TableId table, const std::string& name, const Selection& selection, std::string label);
Command renameSelection(TableId table, const std::string& name, const std::string& newName);
Command styleSelection(TableId table, const std::string& name, std::uint32_t colour, bool isVisible);
Command removeSelection(TableId table, const std::string& name);

/// Narrows the table's filter to a selection's rows, and hides that selection, which would cover all that is left.
Command keepOnly(TableId table, const std::string& selection);
Command keepAll(TableId table);

Command addView(const ViewSettings& view);
Command changeView(const ViewSettings& view, std::string label);
Command removeView(ViewId view);

} // namespace commands
} // namespace milliard
