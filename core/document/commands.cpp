#include "core/document/commands.h"

#include "core/base/text.h"
#include "core/formats/source.h"

#include "core/document/name_uses.h"
#include <array>

namespace milliard::commands {
namespace {

/// Between the selections in a filter's label.
constexpr std::string_view filterJoint = ", then ";

/// They stand out from each other on grey, light or dark, also for the commoner kinds of colour blindness.
constexpr std::array<std::uint32_t, 7> selectionColours{0xff7a1a, 0x18b4f0, 0x2ec27e, 0xf04fb0,
                                                        0xe5c100, 0x9b7bff, 0xe0323c};

std::uint32_t rarestColour(const TableState& state) {
    return std::ranges::min(selectionColours, {}, [&](std::uint32_t colour) {
        return std::ranges::count(state.selections, colour, &NamedSelection::colour);
    });
}

void requireFree(const TableState& state, const std::string& name) {
    if (trimmed(name).empty()) {
        fail("a name cannot be empty");
    }
    if (std::ranges::count(state.scope().names(), name) > 0) {
        fail("there is already a column or selection named {}", quotedName(name));
    }
}

void rename(Workspace& workspace, TableState& state, std::string& name, const std::string& newName) {
    if (name != newName) {
        requireFree(state, newName);
        followNewName(workspace, state, name, newName);
        name = newName;
    }
}

void requireUnused(Workspace& workspace, TableState& state, const std::string& name) {
    forEachUse(workspace, state, [&](const Expression& use, const std::string& owner) {
        if (use.mentions(name)) {
            fail("{} cannot be removed while {} uses it", quotedName(name), owner);
        }
    });
}

template <class Item>
Item& named(std::vector<Item>& items, const std::string& name) {
    const auto found = std::ranges::find(items, name, &Item::name);
    if (found == items.end()) {
        fail("nothing is defined as {}", quotedName(name));
    }
    return *found;
}

NamedSelection& ownSelection(TableState& state, const std::string& name) {
    NamedSelection& found = named(state.selections, name);
    if (found.isGuest) {
        fail("{} follows a selection of a linked table; change it there, or hide it here", quotedName(name));
    }
    return found;
}

Command onTable(TableId table, std::string label, const std::string& words,
                std::function<void(Workspace&, TableState&)> change) {
    return {std::move(label), fmt::format("table {} {}", static_cast<int>(table), words),
            [table, change = std::move(change)](Workspace& workspace) {
                change(workspace, workspace.table(table));
                workspace.check(table);
            }};
}

void insertView(Workspace& workspace, ViewSettings view) {
    view.id = ViewId{++workspace.lastId};
    workspace.views.push_back(std::move(view));
}

} // namespace

Command openTable(const Engine::Opened& opened, const std::string& title, const std::vector<ViewSettings>& views,
                  const std::vector<Definition>& virtualColumns) {
    Command command = addTable({{}, opened.table, title, opened.warnings, virtualColumns}, views,
                               "open " + scriptWord(Source::parse(opened.table->source()).absolute().text()));
    command.label = "Open " + title;
    return command;
}

Command addTable(const TableState& table, const std::vector<ViewSettings>& views, std::string line) {
    return {"Make " + table.title, std::move(line), [table, views](Workspace& workspace) {
                const TableId id{++workspace.lastId};
                workspace.tables.emplace_back(table).id = id;
                for (ViewSettings view : views) {
                    view.table = id;
                    insertView(workspace, std::move(view));
                }
                workspace.check(id);
            }};
}

Command renameTable(TableId table, const std::string& title) {
    return onTable(table, "Rename Table", "title " + scriptWord(title), [title](Workspace&, TableState& state) {
        if (trimmed(title).empty()) {
            fail("a name cannot be empty");
        }
        state.title = title;
    });
}

Command unlockTable(TableId table, bool isUnlocked) {
    return onTable(table, isUnlocked ? "Unlock Table" : "Lock Table", isUnlocked ? "unlock" : "lock",
                   [isUnlocked](Workspace&, TableState& state) {
                       if (isUnlocked && !state.stored->abilities().isHere) {
                           fail("{} is not on this machine, and is read-only; copy the rows that you want to edit",
                                state.title);
                       }
                       state.isUnlocked = isUnlocked;
                   });
}

Command editTable(TableId table, const TableRef& edited, std::string label, const std::string& words) {
    return onTable(table, std::move(label), words, [edited](Workspace& workspace, TableState& state) {
        const Editing& editing = *Derivation::of<Editing>(*edited);
        if (editing.table != state.stored) {
            fail("the table has been edited meanwhile, so this edit was not made");
        }
        if (const auto* labels = std::get_if<LabelEdit>(&editing.edit);
            labels != nullptr && labels->name != labels->column) {
            requireFree(state, labels->name);
            followNewName(workspace, state, labels->column, labels->name);
        }
        state.stored = edited;
        state.host(state.guests());
    });
}

Command formatColumn(TableId table, const std::string& column, const ColumnLook& look) {
    return onTable(table, "Format Column", "format " + scriptWord(column) + look.script(),
                   [column, look](Workspace&, TableState& state) {
                       state.looks[column] = look;
                       std::erase_if(state.looks, [](const auto& entry) { return entry.second == ColumnLook(); });
                   });
}

Command changeSheet(TableId table, const SheetSettings& sheet, std::string label) {
    return onTable(table, std::move(label), "browse" + sheet.script(),
                   [sheet](Workspace&, TableState& state) { state.sheet = sheet; });
}

Command closeTable(TableId table) {
    return {"Close Table", fmt::format("table {} close", static_cast<int>(table)), [table](Workspace& workspace) {
                std::erase_if(workspace.views, [table](const ViewSettings& view) { return view.table == table; });
                for (ViewSettings& view : workspace.views) {
                    std::erase_if(view.layers, [table](const LayerSettings& layer) { return layer.table == table; });
                }
                std::erase_if(workspace.tables, [table](const TableState& state) { return state.id == table; });
            }};
}

Command defineColumn(TableId table, const Definition& column, const std::string& replaced) {
    const std::string words =
        fmt::format("column {} {}{}", scriptWord(column.name), scriptWord(column.expression.text()),
                    replaced.empty() ? "" : " replaces " + scriptWord(replaced));
    return onTable(table, "Define Column", words, [column, replaced](Workspace& workspace, TableState& state) {
        if (replaced.empty()) {
            requireFree(state, column.name);
            state.virtualColumns.push_back(column);
            return;
        }
        Definition& earlier = named(state.virtualColumns, replaced);
        earlier.expression = column.expression;
        rename(workspace, state, earlier.name, column.name);
    });
}

Command removeColumn(TableId table, const std::string& name) {
    return onTable(
        table, "Remove Column", "remove " + scriptWord(name), [name](Workspace& workspace, TableState& state) {
            named(state.virtualColumns, name);
            state.looks.erase(name);
            requireUnused(workspace, state, name);
            std::erase_if(state.virtualColumns, [&](const Definition& column) { return column.name == name; });
        });
}

Command setSelection(TableId table, const std::string& name, const Selection& selection, std::string label) {
    const std::string words = fmt::format("select {} {}", scriptWord(name), scriptWord(selection.condition().text()));
    return onTable(table, std::move(label), words, [name, selection](Workspace&, TableState& state) {
        if (state.findSelection(name) == nullptr) {
            requireFree(state, name);
            state.selections.push_back({name, {}, rarestColour(state)});
        }
        NamedSelection& changed = ownSelection(state, name);
        changed.selection = selection;
        changed.isApplied = true;
        changed.isVisible = true;
    });
}

Command refineSelection(TableId table, const std::string& refined, const std::string& name, const Selection& cut) {
    const std::string words = fmt::format("refine {} {}{}", scriptWord(refined), scriptWord(name),
                                          cut.isBlank() ? "" : " " + scriptWord(cut.condition().text()));
    return onTable(table, "Refine Selection", words, [=](Workspace&, TableState& state) {
        named(state.selections, refined);
        requireFree(state, name);
        state.selections.push_back({.name = name, .selection = cut, .colour = rarestColour(state), .refines = refined});
    });
}

Command switchCut(TableId table, const std::string& name, bool isApplied) {
    return onTable(table, "Switch Cut", fmt::format("cut {} {}", scriptWord(name), isApplied ? "on" : "off"),
                   [=](Workspace&, TableState& state) { ownSelection(state, name).isApplied = isApplied; });
}

Command renameSelection(TableId table, const std::string& name, const std::string& newName) {
    return onTable(table, "Rename Selection", fmt::format("rename {} {}", scriptWord(name), scriptWord(newName)),
                   [name, newName](Workspace& workspace, TableState& state) {
                       rename(workspace, state, ownSelection(state, name).name, newName);
                   });
}

Command styleSelection(TableId table, const std::string& name, std::uint32_t colour, bool isVisible) {
    return onTable(table, "Change Selection's Look",
                   fmt::format("style {} {:06x} {}", scriptWord(name), colour, isVisible ? "shown" : "hidden"),
                   [name, colour, isVisible](Workspace&, TableState& state) {
                       NamedSelection& changed = named(state.selections, name);
                       changed.colour = colour;
                       changed.isVisible = isVisible;
                   });
}

Command removeSelection(TableId table, const std::string& name) {
    return onTable(
        table, "Remove Selection", "remove " + scriptWord(name), [name](Workspace& workspace, TableState& state) {
            // The chain of cuts closes over the gap.
            const std::string refined = ownSelection(state, name).refines;
            for (NamedSelection& next : state.selections) {
                next.refines = next.refines == name ? refined : next.refines;
            }
            requireUnused(workspace, state, name);
            std::erase_if(state.selections, [&](const NamedSelection& selection) { return selection.name == name; });
        });
}

Command keepOnly(TableId table, const std::string& selection) {
    return onTable(
        table, "Keep Only These", "keep " + scriptWord(selection), [selection](Workspace&, TableState& state) {
            NamedSelection& kept = named(state.selections, selection);
            state.filter =
                Filter{*state.where(kept.rows()),
                       state.filter ? state.filter->label + std::string(filterJoint) + selection : selection};
            kept.isVisible = false;
        });
}

Command keepAll(TableId table) {
    return onTable(table, "Show All Rows", "keep all", [](Workspace&, TableState& state) {
        // Keeping a selection hid it.
        const std::string kept = fmt::format("{0}{1}{0}", filterJoint, state.filter ? state.filter->label : "");
        for (NamedSelection& each : state.selections) {
            each.isVisible =
                each.isVisible || kept.find(fmt::format("{0}{1}{0}", filterJoint, each.name)) != std::string::npos;
        }
        state.filter.reset();
    });
}

Command addView(const ViewSettings& view) {
    return onTable(view.table, "Add View", view.script(),
                   [view](Workspace& workspace, TableState&) { insertView(workspace, view); });
}

Command changeView(const ViewSettings& view, std::string label) {
    return {std::move(label), fmt::format("view {} {}", static_cast<int>(view.id), view.script()),
            [view](Workspace& workspace) {
                workspace.view(view.id) = view;
                workspace.check(view.table);
            }};
}

Command removeView(ViewId view) {
    return {"Close View", fmt::format("view {} close", static_cast<int>(view)), [view](Workspace& workspace) {
                std::erase_if(workspace.views, [view](const ViewSettings& settings) { return settings.id == view; });
            }};
}

} // namespace milliard::commands
