#pragma once

#include "core/engine/engine.h"
#include "core/scan/scan_driver.h"

namespace milliard {

class ResultCache;
class Scheduler;

/// Answers from files on this machine.
class LocalEngine : public Engine {
public:
    struct Options {
        ScanShape shape;
        std::size_t cacheBytes = std::size_t{1} << 30;
    };

    explicit LocalEngine(const Executor& executor);
    LocalEngine(const Executor& executor, Options options);
    ~LocalEngine() override;

    /// Makes a table that is already in memory available to queries.
    static TableRef adopt(std::shared_ptr<const Table> table, std::string source);

    Capabilities capabilities() const override { return {.hasRowNumbers = true}; }
    std::vector<Opened> open(std::string_view source, const Progress& progress) override;
    void ask(Query query, std::stop_token stop, Handler handler) override;

private:
    void start(const Query& query, const std::stop_token& stop, const Handler& handler);

    const Executor& m_executor;
    ScanShape m_shape;
    std::unique_ptr<ResultCache> m_cache;
    std::unique_ptr<Scheduler> m_scheduler;
};

} // namespace milliard
