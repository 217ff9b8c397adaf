#pragma once

#include "core/engine/scan_job.h"
#include "core/select/judge.h"

#include <map>
#include <set>

namespace milliard {

struct Workshop;

/// The extent of an expression in each block of a table.
struct BlockExtents {
    std::vector<Extent> blocks;

    /// Then part of a scan is a patchy picture of the whole.
    bool looksSorted() const;
};

/// What is learnt of a large table on the side of its first pass, and kept in memory and on disk: a uniform sample of
/// each column, and each axis's extent in each block. For the scheduler's thread.
class Surveys {
public:
    explicit Surveys(Workshop& shop) : m_shop(shop) {}

    /// A table like this one that has only the sampled rows of these columns. Null until all have been sampled.
    std::shared_ptr<const Table> sampleOf(const Table& table, std::span<const std::size_t> columns);
    std::shared_ptr<const BlockExtents> extentsOf(const Table& table, const Step& number);

    /// Starts what is missing, as chores in `lane`.
    void start(const std::shared_ptr<const Table>& table, std::span<const std::size_t> columns,
               std::span<const StepPtr> numbers, Lane lane, const std::stop_token& stop);

    /// A survey is orphaned when the view that started it goes, though another may need it.
    using Listener = std::function<void(bool wasAnyOrphaned)>;
    /// Calls `listener` once no survey is running. It replaces any earlier one with the same key.
    void whenDone(const Digest& key, Listener listener);

private:
    std::shared_ptr<const Column> sampleOf(const Table& table, std::size_t column);
    Digest sampleKey(const Table& table, std::size_t column) const;
    Digest extentsKey(const Table& table, const Step& number) const;

    Reducer sampler(const Table& table, std::size_t column);
    Reducer measurer(const Table& table, const StepPtr& number);
    void end(const Digest& key, bool isOrphaned);

    std::optional<std::string> load(const Table& table, const Digest& key) const;
    void store(const Digest& key, std::string_view bytes);

    Workshop& m_shop;
    std::set<Digest> m_running;
    bool m_wasAnyOrphaned = false;
    std::map<Digest, Listener> m_listeners;
};

} // namespace milliard
