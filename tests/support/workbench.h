#pragma once

#include "core/engine/derivation.h"
#include "core/engine/local_engine.h"
#include "tests/support/tables.h"

namespace milliard::test {

using Row = std::vector<Value>;
using Rows = std::vector<Row>;

/// A local engine with several workers, for tables that are made from others.
class Workbench {
public:
    explicit Workbench(const Tuning& tuning = {}) : m_engine(m_executor, tuning) {}
    /// Within a property: mostly so cramped that a few hundred rows are sorted in runs, sliced and spilled.
    static std::unique_ptr<Workbench> draw();

    Engine& engine() { return m_engine; }
    TableRef open(const std::string& source) { return m_engine.openFirst(source, {}).table; }
    TableRef derive(decltype(Derivation::how) how) { return m_engine.derive({std::move(how)}, {}).table; }
    TableRef edit(TableRef table, const std::vector<Edit>& edits);
    /// Sets a column to `value` in the rows that meet `where`.
    TableRef set(const TableRef& table, std::string column, std::string_view value, std::string_view where = "");

    Answer answer(const TableRef& table, Request request, std::string_view where = "");
    template <class T>
    std::shared_ptr<const T> ask(const TableRef& table, Request request, std::string_view where = "") {
        return answer(table, std::move(request), where).as<T>();
    }
    /// Of every column, which must all be scalars.
    Rows rows(const TableRef& table, std::string_view where = "");
    /// Such as "id x; 1 2.5; 2 null".
    std::string text(const TableRef& table);

private:
    Executor m_executor{3};
    LocalEngine m_engine;
};

TableRef adopted(const TableBuilder& table);
/// Nothing for no text.
std::optional<Expression> conditionOf(std::string_view text);
/// Without `columns`, all of them.
Extract extractOf(const TableRef& table, std::string_view where = "", const std::vector<std::string>& columns = {});
Rows rowsOf(const Batch& batch);

/// Empty if there is none. Doubles may differ by `tolerance`, relative to 1 or their size.
std::string firstDifference(const Rows& actual, const Rows& expected, double tolerance = 0);
/// The order of every sort: nulls come last in either direction.
bool comesBefore(const Value& a, const Value& b, bool isDescending = false);
/// numpy's default, of the values that are not NaN; NaN without any.
double quantileOf(std::vector<double> values, double share);
double madOf(std::vector<double> values);
/// NaN becomes null.
Value valueOf(double number);

// Within a property.

/// Now and then none or one, and now and then enough to spill.
std::size_t drawRowCount();
DataType drawType();
/// With ties, nulls and the type's extremes; strings share long beginnings.
void addDrawnColumn(TableBuilder& table, std::string name, DataType type, std::size_t rows);
/// The columns id, which counts the rows, and k0, k1… of these types.
TableBuilder drawTable(const std::vector<DataType>& types, std::size_t rows);
/// Often none, and else a condition on id.
std::string drawCondition();

} // namespace milliard::test
