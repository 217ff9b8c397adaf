#pragma once

#include "core/engine/local_engine.h"
#include "core/expr/scope.h"

namespace milliard::test {

/// Cuts even the smallest table into chunks and blocks, to show faults at their ends.
inline constexpr ScanShape twoRowChunks{2, 2};

/// A table behind a local engine with several workers, asked in the words of the expression language.
class QueriedTable {
public:
    explicit QueriedTable(std::shared_ptr<const Table> table, ScanShape shape = twoRowChunks)
        : m_engine(m_executor, {shape}), m_table(LocalEngine::adopt(std::move(table), "test")) {}

    Engine& engine() { return m_engine; }
    const TableRef& table() const { return m_table; }
    Scope scope() const { return Scope(m_table->info()); }

    Expression resolved(std::string_view text) const { return scope().resolve(Expression::parse(text)); }
    Query query(Request request, std::string_view where = "") const;

    template <class T>
    T ask(Request request, std::string_view where = "") {
        return *m_engine.await(query(std::move(request), where)).as<T>();
    }

    /// What the first expression gives, joined by blanks: "1 null 2.5".
    std::string valuesOf(const RowsRequest& request, std::string_view where = "");
    std::string valuesOf(std::string_view expression, std::string_view where = "") {
        return valuesOf({{resolved(expression)}}, where);
    }

private:
    Executor m_executor{3};
    LocalEngine m_engine;
    TableRef m_table;
};

} // namespace milliard::test
