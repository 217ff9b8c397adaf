#include "core/aggregate/feeding_tree.h"

namespace milliard::aggregate {

FeedingTree::FeedingTree(const Plan& plan, const std::function<RecordShape(KeySet)>& shapeOf,
                         const std::function<ExactTable&(KeySet)>& exactOf) {
    for (const PlannedTable& table : plan) {
        (table.parent ? m_nodes[*table.parent].children : m_roots).push_back(m_nodes.size());
        const RecordShape shape = shapeOf(table.keys);
        m_nodes.push_back({SmallTable(shape, table.buckets, Word{table.keys} << 16),
                           Records(shape.columns(), 2 * batchSize), table.isQuery ? &exactOf(table.keys) : nullptr});
    }
}

void FeedingTree::add(const RecordSpan& rows) {
    feed(m_roots, rows);
}

void FeedingTree::feed(std::span<const std::size_t> nodes, const RecordSpan& records) {
    records.forEachBatch([&](const RecordSpan& batch) {
        for (const std::size_t place : nodes) {
            Node& node = m_nodes[place];
            const std::size_t waiting = node.evicted.size();
            node.table.probe(batch, node.evicted);
            node.counts.probes += static_cast<std::int64_t>(batch.size);
            node.counts.collisions += static_cast<std::int64_t>(node.evicted.size() - waiting);
            if (node.evicted.size() >= batchSize / 2) {
                passOn(node);
            }
        }
    });
}

void FeedingTree::passOn(Node& node) {
    feed(node.children, node.evicted.all());
    if (node.exact != nullptr) {
        node.exact->add(node.evicted.all());
        node.counts.evictions += static_cast<std::int64_t>(node.evicted.size());
    }
    node.evicted.clear();
}

void FeedingTree::flush() {
    for (Node& node : m_nodes) {
        node.table.flush(node.evicted, [&] { passOn(node); });
        passOn(node);
    }
}

void FeedingTree::resetCounts() {
    for (Node& node : m_nodes) {
        node.counts = {};
    }
}

} // namespace milliard::aggregate
