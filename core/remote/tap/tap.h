#pragma once

#include "core/formats/row_source.h"
#include "core/remote/replies.h"
#include "core/remote/tap/vosi.h"
#include "core/scan/executor.h"
#include <utility>

namespace milliard::remote {

struct TapQuery {
    struct Upload {
        /// The query calls it TAP_UPLOAD.name.
        std::string name;
        std::shared_ptr<const RowSource> rows;
    };

    std::string adql;
    /// A job, which may take hours, in place of one request.
    bool isAsync = false;
    /// Without it, as many as the service will give.
    std::optional<std::int64_t> maxRows;
    std::vector<Upload> uploads;
    /// Gets a job's phase, such as QUEUED, whenever that changes.
    std::function<void(const std::string&)> onPhase = [](const std::string&) {};
};

/// People also paste the address of an endpoint, or the spelling of a source. Throws Error.
std::string tapBaseOf(std::string_view url);

/// A client of TAP 1.0 and 1.1, for one thread at a time. It all blocks, and throws Error and Cancelled.
class TapService {
public:
    TapService(Engine& engine, const Executor& executor, const std::string& url);

    const std::string& url() const { return m_url; }
    /// Of all that has been answered since the last call.
    net::Traffic takeTraffic() { return std::exchange(m_traffic, {}); }
    /// Asked for once. A service that does not tell is taken to have no limits and no upload.
    const Capabilities& capabilities(const Progress& progress);

    /// Without their columns.
    std::vector<ArchiveTable> tables(const Progress& progress);
    std::vector<ArchiveColumn> columns(const ArchiveTable& table, const Progress& progress);

    /// A job is deleted when it has ended or is cancelled.
    Fetched run(const TapQuery& query, const Progress& progress);

private:
    Fetched send(const TapQuery& query, const Progress& progress);
    /// Settles by a count whether a result of a suspicious length is whole, if the service can give one.
    void verify(const TapQuery& query, Fetched& fetched, const Progress& progress);
    Records askSchema(const std::string& adql, const Progress& progress);

    Engine& m_engine;
    const Executor& m_executor;
    std::string m_url;
    std::optional<Capabilities> m_capabilities;
    net::Traffic m_traffic;
};

} // namespace milliard::remote
