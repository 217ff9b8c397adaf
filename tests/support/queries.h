#pragma once

#include "core/engine/local_engine.h"
#include "core/expr/scope.h"

namespace milliard::test {

/// Cuts even the smallest table into chunks and blocks, to show faults at their ends.
inline constexpr ScanShape twoRowChunks{2, 2};

/// With these sizes a table of a few thousand rows has samples, deep indexes and many segments.
inline constexpr Tuning asIfLarge{
    .shape = {16, 2}, .largeRows = 8, .sampleRows = 400, .leafRows = 40, .segmentRows = 256, .gatherOneIn = 1};

/// A table behind a local engine with several workers, asked in the words of the expression language.
class QueriedTable {
public:
    explicit QueriedTable(std::shared_ptr<const Table> table, ScanShape shape = twoRowChunks)
        : QueriedTable(Tuning{shape}, std::move(table)) {}
    QueriedTable(const Tuning& tuning, std::shared_ptr<const Table> table)
        : m_engine(m_executor, tuning), m_table(LocalEngine::adopt(std::move(table), "test")) {}

    Engine& engine() { return m_engine; }
    const TableRef& table() const { return m_table; }
    Scope scope() const { return Scope(m_table->info()); }

    Expression resolved(std::string_view text) const { return scope().resolve(Expression::parse(text)); }
    Query query(Request request, std::string_view where = "") const;

    template <class T>
    T ask(Request request, std::string_view where = "") {
        return *m_engine.await(query(std::move(request), where)).as<T>();
    }

    /// Asks as a view does, and waits for all that the engine then prepares.
    Answer watch(Request request, std::string_view where = "");
    void waitUntilIdle() const;
    /// By a plain scan, the oracle for every other way.
    Answer scan(Request request, std::string_view where = "");
    bool matchesScan(const Answer& answer, const GridRequest& request, std::string_view where = "");

    /// What the first expression gives, joined by blanks: "1 null 2.5".
    std::string valuesOf(const RowsRequest& request, std::string_view where = "");
    std::string valuesOf(std::string_view expression, std::string_view where = "") {
        return valuesOf({{resolved(expression)}}, where);
    }

private:
    Executor m_executor{3};
    LocalEngine m_engine;
    TableRef m_table;
    std::stop_source m_watch;
};

/// In every cell, and in where all rows are. Sums of floats may differ by the order of adding.
bool areEqual(const Grid& a, const Grid& b);

} // namespace milliard::test
