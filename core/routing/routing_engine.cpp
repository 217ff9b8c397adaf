#include "core/routing/routing_engine.h"

#include "core/engine/far_table.h"
#include "core/engine/local_snapshot.h"
#include "core/formats/source.h"
#include "core/pushdown/clickhouse/clickhouse.h"
#include "core/pushdown/tap/archive_table.h"
#include "core/routing/pulling.h"
#include "core/served/served_table.h"

namespace milliard {
namespace {

Engine::Opened openFar(const Source& source, const Progress& progress) {
    if (source.scheme() == "milliard") {
        return served::openServed(source, progress);
    }
    if (source.scheme() == "clickhouse") {
        return {clickhouse::openTable(source, progress)};
    }
    if (source.scheme() == "tap") {
        return {pushdown::openArchiveTable(source, progress)};
    }
    fail("{} sources cannot be opened by this version", source.scheme());
}

} // namespace

std::vector<Engine::Opened> RoutingEngine::open(std::string_view source, const Progress& progress) {
    return Source::parse(source).isFar() ? std::vector{openFirst(source, progress)} : m_local.open(source, progress);
}

Engine::Opened RoutingEngine::openFirst(std::string_view source, const Progress& progress) {
    const Source parsed = Source::parse(source);
    return parsed.isFar() ? openFar(parsed, progress) : m_local.openFirst(source, progress);
}

Engine::Opened RoutingEngine::derive(const Derivation& derivation, const Progress& progress) {
    const std::optional<Derivation> here = withRowsPulled(*this, m_executor, derivation, progress.part(0, 0.8));
    if (!here) {
        return m_local.derive(derivation, progress);
    }
    // A workspace stores how it was made, and that must lead to the source and not to the copy.
    const Opened made = m_local.derive(*here, progress.part(0.8, 1));
    const LocalSnapshot& snapshot = LocalSnapshot::of(made.table);
    return {std::make_shared<LocalSnapshot>(snapshot.table(), derivation, snapshot.content(), snapshot.pairing()),
            made.warnings};
}

FileStamp RoutingEngine::save(const TableRef& table, FileStamp expected, std::int64_t modified,
                              const Progress& progress) {
    if (FarTable::of(table) != nullptr) {
        fail("cannot save {}: it is read-only", table->source());
    }
    return m_local.save(table, expected, modified, progress);
}

void RoutingEngine::ask(Query query, std::stop_token stop, Handler handler) {
    const TableRef table = query.table;
    if (const FarTable* far = FarTable::of(table)) {
        {
            const std::scoped_lock lock(m_mutex);
            std::erase_if(m_farTables, [](const auto& known) { return known.expired(); });
            m_farTables.emplace(table);
        }
        far->ask(std::move(query), std::move(stop), std::move(handler));
    } else {
        m_local.ask(std::move(query), std::move(stop), std::move(handler));
    }
}

std::vector<TableRef> RoutingEngine::farTables() const {
    std::vector<TableRef> tables;
    const std::scoped_lock lock(m_mutex);
    std::ranges::transform(m_farTables, std::back_inserter(tables), [](const auto& known) { return known.lock(); });
    std::erase(tables, nullptr);
    return tables;
}

void RoutingEngine::stopIndexing(Stop how) {
    m_local.stopIndexing(how);
    for (const TableRef& table : farTables()) {
        FarTable::of(table)->stopIndexing(how);
    }
}

Engine::Indexing RoutingEngine::indexing() const {
    Indexing all = m_local.indexing();
    for (const TableRef& table : farTables()) {
        if (all.isIdle) {
            const Indexing far = FarTable::of(table)->indexing();
            all = !far.isIdle || far.latest || !far.problem.empty() ? far : all;
        }
    }
    return all;
}

} // namespace milliard
