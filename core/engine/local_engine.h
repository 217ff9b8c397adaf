#pragma once

#include "core/engine/engine.h"
#include "core/engine/tuning.h"
#include "core/table/table.h"

namespace milliard {

class Reply;
struct Workshop;

/// Answers from files on this machine.
class LocalEngine : public Engine {
public:
    explicit LocalEngine(const Executor& executor, const Tuning& tuning = {});
    ~LocalEngine() override;

    /// Makes a table that is already in memory available to queries.
    static TableRef adopt(std::shared_ptr<const Table> table, std::string source, FileStamp stamp = {});

    std::vector<Opened> open(std::string_view source, const Progress& progress) override;
    Opened openFirst(std::string_view source, const Progress& progress) override;
    Opened derive(const Derivation& derivation, const Progress& progress) override;
    FileStamp save(const TableRef& table, FileStamp expected, std::int64_t modified, const Progress& progress) override;
    void ask(Query query, std::stop_token stop, Handler handler) override;

    Indexing indexing() const override;
    void stopIndexing(Stop how) override;
    void setMemoryBudget(std::size_t bytes) final;
    void dropCaches() override;

private:
    void start(Query query, const Reply& reply);
    void readInOrder(const Query& query, const Reply& reply);

    std::unique_ptr<Workshop> m_shop;
};

} // namespace milliard
