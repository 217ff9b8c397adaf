#pragma once

#include "app/python/native/answers.h"

// Tables from sources and from other tables, and the ways out of Python. Python's tables are TableStates, and
// immutable: a function that changes one returns another.
namespace milliard::python {

TableState openTable(const std::string& source);
TableState withVirtualColumn(TableState state, const std::string& name, const std::string& expression);
TableState narrowed(TableState state, const std::string& condition);
void requireUnusedName(const TableState& state, const std::string& name);

TableState copyRows(const TableState& state, const std::optional<Texts>& columns, std::int64_t limit);
TableState matchTables(const TableState& left, const TableState& right, const std::string& radius,
                       const std::string& find, const std::string& keep, const Texts& leftPosition,
                       const Texts& rightPosition);
/// At the service `tap`, unless that is empty. Each of `nodes` is NAME=URL.
TableState runQuery(const std::string& text, const std::map<std::string, TableState>& tables, const std::string& tap,
                    const Texts& nodes);

void exportRows(const TableState& state, const std::string& file, const std::optional<Texts>& columns, bool replaces);

/// The lines of a script that make the same table in a window; none if it has parts that only this process knows.
/// With `x`, and perhaps `y`, it has just that view.
Texts scriptFor(const TableState& state, const std::string& title, const std::optional<std::string>& x,
                const std::optional<std::string>& y);

} // namespace milliard::python
