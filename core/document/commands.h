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
/// For a table that was made from others. `line` is the script's line that makes it.
Command addTable(const TableState& table, const std::vector<ViewSettings>& views, std::string line);
Command renameTable(TableId table, const std::string& title);
Command closeTable(TableId table);

Command unlockTable(TableId table, bool isUnlocked);
/// `edited` is the table with one more edit. `words` follow the table in the script's line.
Command editTable(TableId table, const TableRef& edited, std::string label, const std::string& words);
Command formatColumn(TableId table, const std::string& column, const ColumnLook& look);
Command changeSheet(TableId table, const SheetSettings& sheet, std::string label);

/// `replaced` names the virtual column that this one takes the place of, if any. Its users follow a new name.
Command defineColumn(TableId table, const Definition& column, const std::string& replaced = {});
Command removeColumn(TableId table, const std::string& name);

/// Makes the selection if there is none of that name, and shows it.
Command setSelection(TableId table, const std::string& name, const Selection& selection, std::string label);
/// Makes a selection that holds only rows of `refined`.
Command refineSelection(TableId table, const std::string& refined, const std::string& name, const Selection& cut);
Command switchCut(TableId table, const std::string& name, bool isApplied);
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
