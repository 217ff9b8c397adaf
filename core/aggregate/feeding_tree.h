#pragma once

#include "core/aggregate/cost_model.h"
#include "core/aggregate/exact_table.h"
#include "core/aggregate/small_table.h"

namespace milliard::aggregate {

/// One thread's small tables, as a plan links them.
class FeedingTree {
public:
    struct Counts {
        std::int64_t probes = 0;
        std::int64_t collisions = 0;
        /// To the upper level.
        std::int64_t evictions = 0;
    };

    /// `exactOf` gives the upper table of a query, which must outlive this.
    FeedingTree(const Plan& plan, const std::function<RecordShape(KeySet)>& shapeOf,
                const std::function<ExactTable&(KeySet)>& exactOf);

    void add(const RecordSpan& rows);
    /// Leaves all that was added in the upper tables.
    void flush();

    const Counts& counts(std::size_t table) const { return m_nodes[table].counts; }
    void resetCounts();

private:
    struct Node {
        SmallTable table;
        /// They wait here until they are a batch.
        Records evicted;
        /// Null for a phantom.
        ExactTable* exact;
        std::vector<std::size_t> children;
        Counts counts;
    };

    void feed(std::span<const std::size_t> nodes, const RecordSpan& records);
    void passOn(Node& node);

    std::vector<Node> m_nodes;
    std::vector<std::size_t> m_roots;
};

} // namespace milliard::aggregate
