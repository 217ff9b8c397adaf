#pragma once

#include "core/engine/local_engine.h"

#include <mutex>
#include <set>

namespace milliard {

/// The engine of the window, the subcommands and Python. It sends each query to where its table lies.
class RoutingEngine : public Engine {
public:
    explicit RoutingEngine(const Executor& executor, const Tuning& tuning = {})
        : m_executor(executor), m_local(executor, tuning) {}

    std::vector<Opened> open(std::string_view source, const Progress& progress) override;
    Opened openFirst(std::string_view source, const Progress& progress) override;
    /// The result is on this machine, whither the rows and columns that it needs are pulled.
    Opened derive(const Derivation& derivation, const Progress& progress) override;
    FileStamp save(const TableRef& table, FileStamp expected, std::int64_t modified, const Progress& progress) override;
    void ask(Query query, std::stop_token stop, Handler handler) override;

    Indexing indexing() const override;
    void stopIndexing(Stop how) override;
    void setMemoryBudget(std::size_t bytes) override { m_local.setMemoryBudget(bytes); }
    void dropCaches() override { m_local.dropCaches(); }

private:
    /// Those that have been asked about, and are still open.
    std::vector<TableRef> farTables() const;

    const Executor& m_executor;
    LocalEngine m_local;
    mutable std::mutex m_mutex;
    std::set<std::weak_ptr<const TableSnapshot>, std::owner_less<>> m_farTables;
};

} // namespace milliard
