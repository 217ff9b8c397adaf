#pragma once

#include "core/document/view_settings.h"
#include "core/engine/request.h"
#include "core/expr/scope.h"
#include "core/select/selection.h"

namespace milliard {

struct NamedSelection {
    std::string name;
    Selection selection;
    /// As 0xRRGGBB.
    std::uint32_t colour = 0;
    bool isVisible = true;

    bool operator==(const NamedSelection&) const = default;
};

/// What "keep only these" leaves of a table.
struct Filter {
    /// Resolved, so that the selection it came from is free to change.
    Expression condition;
    std::string label;

    bool operator==(const Filter&) const = default;
};

/// An open table and all that the user has defined on it.
struct TableState {
    TableId id{};
    TableRef table;
    /// What the window calls it.
    std::string title;
    std::vector<std::string> warnings;
    std::vector<Definition> virtualColumns;
    std::vector<NamedSelection> selections;
    std::optional<Filter> filter;

    const TableInfo& info() const { return table->info(); }
    Scope scope() const;

    /// The stored columns that can be read, then the virtual ones.
    std::vector<Definition> columns() const;
    const NamedSelection* findSelection(std::string_view name) const;
    /// `stem` and the lowest number that no column or selection has.
    std::string unusedName(std::string_view stem) const;

    /// The resolved condition for the rows that the filter keeps and, if one is given, that `also` holds for.
    std::optional<Expression> where(const std::optional<Expression>& also = {}) const;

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
};

} // namespace milliard
