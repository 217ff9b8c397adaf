#pragma once

#include "core/aggregate/aggregator.h"

namespace milliard {

/// Aggregates rows that come in order, a window at a time. A window is a value of an expression, and ends when a row
/// has a greater one.
class Windows {
public:
    using Listener = std::function<void(const Value& window, const Aggregates& results)>;

    /// Rows that are in no result, since the start.
    struct LeftOut {
        /// Their window had ended.
        std::int64_t late = 0;
        /// Their window is null.
        std::int64_t unplaced = 0;
    };

    /// Without an expression, all rows are in one window, whose value is null. Throws Error.
    Windows(AggregateRequest request, std::optional<Expression> window, const TableInfo& table, double stallSeconds,
            Listener listener);

    /// What add() takes a chunk of.
    std::vector<Expression> inputs() const;
    void add(std::span<const Chunk> values);

    /// For when a stream's columns have taken wider types.
    void retype(const TableInfo& table);

    /// Tells the listener of the open window as it stands, which is how the last one ends.
    void showSoFar();

    const LeftOut& leftOut() const { return m_leftOut; }

private:
    std::unique_ptr<Aggregator> aggregatorFor(const TableInfo& table) const;

    AggregateRequest m_request;
    std::optional<Expression> m_window;
    double m_stallSeconds;
    Listener m_listener;
    std::unique_ptr<Aggregator> m_aggregator;
    Value m_open;
    LeftOut m_leftOut;
};

/// Whether `a` comes before `b`, exactly. Both are numbers, of any types.
bool isEarlier(const Value& a, const Value& b);

/// The end of the run of equal values, or of nulls, that starts at `first`.
std::size_t endOfRun(const Chunk& values, std::size_t first);

} // namespace milliard
