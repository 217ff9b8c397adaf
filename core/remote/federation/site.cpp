#include "core/remote/federation/site.h"

#include "core/net/address.h"
#include "core/query/adql.h"
#include "core/remote/federation/number_rows.h"

#include <list>

namespace milliard::remote {
namespace {

class LocalSite : public Site {
public:
    LocalSite(Engine& engine, const Executor& executor, TableState table)
        : m_engine(engine), m_executor(executor), m_table(std::move(table)) {}

    std::string address() const override { return {}; }
    std::size_t batchRows(const Progress& /*progress*/) override { return SIZE_MAX; }
    std::optional<Footprint> footprint(const std::string& /*table*/, const Progress& /*progress*/) override {
        return {};
    }
    net::Traffic takeTraffic() override { return {}; }

    Fetched run(TapQuery query, const Progress& progress) override {
        std::vector<TableState> tables{m_table};
        for (const auto& [name, rows] : query.uploads) {
            tables.push_back(
                {.table = openRows(m_engine, m_executor, *rows, progress.part(0, 0)), .title = "TAP_UPLOAD." + name});
        }
        try {
            const Sorting last = adql::PreparedQuery(query.adql, tables)
                                     .run(m_engine, adql::PreparedQuery::SkyIndexes::UseExisting, progress.part(0, 0.8))
                                     .result;
            return {m_engine.derive({last}, progress.part(0.8, 1)).table};
        } catch (const ExpressionError& error) {
            // Its place is in a query that the user has not written.
            fail("in a condition on {}: {}", m_table.title, error.what());
        }
    }

private:
    Engine& m_engine;
    const Executor& m_executor;
    TableState m_table;
};

class MirroredSite : public Site {
public:
    MirroredSite(std::list<TapService> services, bool isAsync, std::function<void(const std::string&)> warn)
        : m_services(std::move(services)), m_isAsync(isAsync), m_warn(std::move(warn)) {}

    std::string address() const override { return m_services.front().url(); }

    std::size_t batchRows(const Progress& progress) override {
        // DaCHS takes 500 kB in one request, whatever it says.
        constexpr std::int64_t usualRows = 8'000;
        constexpr std::int64_t headerBytes = 2'000;
        const Capabilities can = atAnyMirror([&](TapService& service) { return service.capabilities(progress); });
        const std::int64_t bytesPerRow = can.knowsBinary2 ? 50 : 110;
        const std::int64_t rows = std::min({usualRows, can.uploadRows.value_or(usualRows),
                                            (can.uploadBytes.value_or(INT64_MAX) - headerBytes) / bytesPerRow});
        return can.takesUploads ? static_cast<std::size_t>(std::max<std::int64_t>(rows, 0)) : 0;
    }

    Fetched run(TapQuery query, const Progress& progress) override {
        query.isAsync = m_isAsync;
        return atAnyMirror([&](TapService& service) { return service.run(query, progress); });
    }

    /// No standard says where a table's own footprint is; this is where `milliard serve` has it.
    std::optional<Footprint> footprint(const std::string& table, const Progress& progress) override {
        if (!address().ends_with("/tap")) {
            return std::nullopt;
        }
        try {
            const net::Response response =
                net::fetch({.url = net::resolvedUrl(address(), "footprint/" + net::encoded(table)),
                            .parameters = {{"format", "ascii"}},
                            .mayRepeat = false},
                           progress);
            m_otherTraffic += response.traffic;
            return response.mayBeCut ? std::nullopt : Footprint::read(response.body);
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    net::Traffic takeTraffic() override {
        m_otherTraffic += m_services.front().takeTraffic();
        return std::exchange(m_otherTraffic, {});
    }

private:
    template <class Ask>
    std::invoke_result_t<Ask, TapService&> atAnyMirror(const Ask& ask) {
        while (true) {
            try {
                return ask(m_services.front());
            } catch (const net::Unavailable& fault) {
                moveOn(fault);
            } catch (const net::Refused& refusal) {
                if (refusal.status() != 404 && refusal.status() < 500) {
                    throw;
                }
                moveOn(refusal);
            }
        }
    }

    void moveOn(const Error& fault) {
        if (m_services.size() == 1) {
            fail("{}{}", m_faults, fault.what());
        }
        m_faults += fmt::format("{}; and its mirror ", fault.what());
        m_otherTraffic += m_services.front().takeTraffic();
        m_services.pop_front();
        m_warn(fmt::format("{}; its mirror {} is used instead", fault.what(), address()));
    }

    /// The first is in use.
    std::list<TapService> m_services;
    bool m_isAsync;
    std::function<void(const std::string&)> m_warn;
    net::Traffic m_otherTraffic;
    std::string m_faults;
};

} // namespace

std::shared_ptr<Site> localSite(Engine& engine, const Executor& executor, TableState table) {
    return std::make_shared<LocalSite>(engine, executor, std::move(table));
}

std::shared_ptr<Site> mirroredSite(Engine& engine, const Executor& executor, std::span<const std::string> urls,
                                   bool isAsync, std::function<void(const std::string&)> warn) {
    std::list<TapService> services;
    for (const std::string& url : urls) {
        services.emplace_back(engine, executor, url);
    }
    return std::make_shared<MirroredSite>(std::move(services), isAsync, std::move(warn));
}

} // namespace milliard::remote
