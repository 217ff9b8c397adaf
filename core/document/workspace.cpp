#include "core/document/workspace.h"

#include "core/base/text.h"
#include "core/document/views/view_check.h"
#include "core/engine/queried_rows.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

namespace milliard {
namespace {

template <class Items, class Id>
auto* findById(Items& items, Id id) {
    const auto found = std::ranges::find(items, id, &Items::value_type::id);
    return found == items.end() ? nullptr : &*found;
}

template <class Item>
Item& required(Item* item, std::string_view what) {
    if (item == nullptr) {
        fail("that {} is closed", what);
    }
    return *item;
}

Expression withinFilter(const TableState& table, const Expression& resolved) {
    return table.filter ? Expression::call("and", {table.filter->condition, resolved}) : resolved;
}

} // namespace

Expression NamedSelection::rows() const {
    const Expression cut = isApplied ? selection.condition() : Expression::literal(true);
    return refines.empty() ? cut : Expression::call("and", {Expression::named(refines), cut});
}

Scope TableState::scope() const {
    std::vector<Definition> definitions = virtualColumns;
    for (const NamedSelection& named : selections) {
        if (!named.isGuest) {
            definitions.push_back({named.name, Selection(named.rows()).membership()});
        }
    }
    return Scope(table->info(), std::move(definitions));
}

std::vector<Definition> TableState::columns() const {
    std::vector<Definition> columns = storedColumns(info());
    for (const Definition& column : virtualColumns) {
        columns.push_back({column.name, Expression::named(column.name)});
    }
    return columns;
}

const NamedSelection* TableState::findSelection(std::string_view name) const {
    const auto found = std::ranges::find(selections, name, &NamedSelection::name);
    return found == selections.end() ? nullptr : &*found;
}

std::string TableState::unusedName(std::string_view stem) const {
    const std::vector<std::string> taken = scope().names();
    for (int number = 1;; ++number) {
        std::string name = fmt::format("{}{}", stem, number);
        if (std::ranges::none_of(taken, [&](const std::string& other) { return equalIgnoringCase(name, other); })) {
            return name;
        }
    }
}

std::optional<Expression> TableState::where(const std::optional<Expression>& also) const {
    if (!also) {
        return filter ? std::optional(filter->condition) : std::nullopt;
    }
    return withinFilter(*this, scope().resolve(*also));
}

std::vector<Expression> TableState::whereInEach() const {
    const Scope names = scope();
    std::vector<Expression> conditions(selections.size());
    std::ranges::transform(selections, conditions.begin(), [&](const NamedSelection& named) {
        return withinFilter(*this, names.resolve(named.rows()));
    });
    return conditions;
}

std::optional<Expression> TableState::whereIn(std::string_view selection) const {
    const NamedSelection* named = findSelection(selection);
    if (named == nullptr && !selection.empty()) {
        fail("{} has no selection {}", title, quotedName(selection));
    }
    return named != nullptr ? where(named->rows()) : where();
}

Extract TableState::extract(std::string_view selection, std::vector<Expression> alsoUsed) const {
    Extract part{stored, whereIn(selection), columns()};
    const Scope names = scope();
    for (Definition& column : part.columns) {
        alsoUsed.push_back(column.expression = names.resolve(column.expression));
    }
    alsoUsed.push_back(part.where.value_or(Expression()));
    // Otherwise what is made from it would depend on all the linked tables.
    if (std::ranges::any_of(alsoUsed, std::bind_front(&TableState::usesGuests, this))) {
        part.table = table;
    } else if (std::ranges::any_of(alsoUsed, std::bind_front(&TableState::usesAnnexes, this))) {
        part.table = annexed;
    }
    return part;
}

bool TableState::usesGuests(const Expression& resolved) const {
    return std::ranges::any_of(
        selections, [&](const NamedSelection& named) { return named.isGuest && resolved.mentions(named.name); });
}

bool TableState::usesAnnexes(const Expression& resolved) const {
    return std::ranges::any_of(annexes, [&](const Guest& annex) { return resolved.mentions(annex.name); });
}

Expression TableState::addAnnex(Guest annex) {
    const std::vector<std::string> taken = scope().names();
    if (std::ranges::any_of(taken, [&](const std::string& name) { return equalIgnoringCase(name, annex.name); })) {
        annex.name = unusedName(annex.name + " ");
    }
    std::vector<Guest> others = guests();
    annexes.push_back(std::move(annex));
    host(std::move(others));
    return Expression::named(annexes.back().name);
}

void TableState::host(std::vector<Guest> guests) {
    const auto hosts = [this](const TableRef& snapshot, const std::vector<Guest>& columns) {
        const auto* hosting = snapshot ? Derivation::of<Hosting>(*snapshot) : nullptr;
        return hosting != nullptr && hosting->table == stored && hosting->guests == columns;
    };
    if (!hosts(annexed, annexes)) {
        annexed = annexes.empty() ? nullptr : stored->hosting(annexes);
    }
    guests.insert(guests.begin(), annexes.begin(), annexes.end());
    if (guests.size() == annexes.size()) {
        table = own();
    } else if (!hosts(table, guests)) {
        table = stored->hosting(std::move(guests));
    }
}

std::vector<Guest> TableState::guests() const {
    const auto* hosting = Derivation::of<Hosting>(*table);
    std::vector<Guest> all = hosting != nullptr ? hosting->guests : std::vector<Guest>();
    std::erase_if(all, [this](const Guest& guest) { return std::ranges::count(annexes, guest) > 0; });
    return all;
}

const TableState* Workspace::findTable(TableId id) const {
    return findById(tables, id);
}

const ViewSettings* Workspace::findView(ViewId id) const {
    return findById(views, id);
}

TableState& Workspace::table(TableId id) {
    return required(findById(tables, id), "table");
}

ViewSettings& Workspace::view(ViewId id) {
    return required(findById(views, id), "view");
}

void Workspace::check(TableId id) const {
    const TableState& state = required(findTable(id), "table");
    const Scope scope = state.scope();
    for (const Definition& column : state.virtualColumns) {
        compile(scope.resolve(Expression::named(column.name)), scope.table());
    }
    for (const NamedSelection& named : state.selections) {
        compileCondition(scope.resolve(named.selection.condition()), scope.table());
        compileCondition(withinFilter(state, scope.resolve(named.rows())), scope.table());
    }
    if (state.filter) {
        compileCondition(scope.resolve(state.filter->condition), scope.table());
    }
    if (state.sheet.order) {
        requireScalar(compile(scope.resolve(state.sheet.order->expression), scope.table()));
    }
    for (const auto& [name, look] : state.looks) {
        compileNumber(scope.resolve(look.error.value_or(Expression::literal(0.0))), scope.table());
        compileCondition(scope.resolve(look.upperLimit.value_or(Expression::literal(false))), scope.table());
    }
    for (const ViewSettings& view : views) {
        if (view.table == id) {
            checkView(view, *this);
        }
    }
}

} // namespace milliard
