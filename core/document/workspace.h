#pragma once

#include "core/document/sheet_settings.h"
#include "core/document/view_settings.h"
#include "core/engine/derivation.h"
#include "core/engine/request.h"
#include "core/expr/scope.h"
#include "core/select/selection.h"

#include <map>

namespace milliard {

struct NamedSelection {
    std::string name;
    Selection selection;
    /// As 0xRRGGBB.
    std::uint32_t colour = 0;
    bool isVisible = true;
    /// The selection whose rows this one narrows, if any.
    std::string refines;
    /// A cut that is switched off lets every row pass.
    bool isApplied = true;
    /// It shows another table's selection here, through the column of its name, and comes and goes with that.
    bool isGuest = false;

    /// The condition for its rows, with those that it refines.
    Expression rows() const;

    bool operator==(const NamedSelection&) const = default;
};

/// What "keep only these" leaves of a table.
struct Filter {
    /// Resolved, so that the selection it came from is free to change.
    Expression condition;
    std::string label;

    bool operator==(const Filter&) const = default;
};

/// The tables that a join or a match was made from. Selections flow between the three while they are open.
struct Link {
    TableId left{};
    TableId right{};

    bool operator==(const Link&) const = default;
};

/// An open table and all that the user has defined on it.
struct TableState {
    TableId id{};
    /// What queries ask: `stored`, with a column for each annex and then for each guest.
    TableRef table;
    /// What the window calls it.
    std::string title;
    std::vector<std::string> warnings;
    std::vector<Definition> virtualColumns;
    std::vector<NamedSelection> selections;
    std::optional<Filter> filter;
    /// As it was opened or made, and then edited.
    TableRef stored = table;
    bool isUnlocked = false;
    std::optional<Link> link;
    /// Of a match: the separations that a shifted copy gives.
    TableRef chance;
    std::map<std::string, ColumnLook> looks;
    SheetSettings sheet;
    /// Columns that were computed for it, such as clusters. A virtual column or a selection shows each, and it goes
    /// with the last that uses it.
    std::vector<Guest> annexes;
    /// `stored` with only those; null if there are none.
    TableRef annexed;

    const TableInfo& info() const { return stored->info(); }
    Scope scope() const;

    /// The stored columns that can be read, then the virtual ones.
    std::vector<Definition> columns() const;
    const NamedSelection* findSelection(std::string_view name) const;
    /// `stem` and the lowest number that no column or selection has.
    std::string unusedName(std::string_view stem) const;

    /// The resolved condition for the rows that the filter keeps and, if one is given, that `also` holds for.
    std::optional<Expression> where(const std::optional<Expression>& also = {}) const;

    /// The same for a selection, or with an empty name for all. Throws Error if there is none of that name.
    std::optional<Expression> whereIn(std::string_view selection) const;
    /// For all selections in their order. A call of whereIn for each would cost the square of their number.
    std::vector<Expression> whereInEach() const;
    /// Those rows in all columns. `alsoUsed` is what else will be evaluated on its table, resolved.
    Extract extract(std::string_view selection, std::vector<Expression> alsoUsed = {}) const;
    bool usesGuests(const Expression& resolved) const;
    bool usesAnnexes(const Expression& resolved) const;
    /// Makes `annex` a column that expressions can name, after adding a number to its name if that is taken. Returns
    /// that name.
    Expression addAnnex(Guest annex);
    /// Brings `annexed` and `table` in line with `stored`, the annexes and these guests.
    void host(std::vector<Guest> guests);
    /// Without the annexes.
    std::vector<Guest> guests() const;
    /// All that it has without other tables.
    const TableRef& own() const { return annexed ? annexed : stored; }
    ColumnLook lookOf(const std::string& column) const {
        return looks.contains(column) ? looks.at(column) : ColumnLook();
    }

    bool operator==(const TableState&) const = default;
};

/// Everything that undo restores. It holds definitions only, so a copy costs the same at any number of rows.
struct Workspace {
    std::vector<TableState> tables;
    std::vector<ViewSettings> views;
    int lastId = 0;

    const TableState* findTable(TableId id) const;
    const ViewSettings* findView(ViewId id) const;
    /// These throw Error if there is none.
    TableState& table(TableId id);
    ViewSettings& view(ViewId id);

    /// Throws Error unless every expression that depends on the table's definitions can be evaluated.
    void check(TableId id) const;
    /// Brings each table's guests in line with the selections of those linked to it. Throws Error if one that would go
    /// is in use.
    void settleGuests();
    void dropUnusedAnnexes();
};

} // namespace milliard
