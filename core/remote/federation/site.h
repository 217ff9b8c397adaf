#pragma once

#include "core/document/workspace.h"
#include "core/remote/federation/footprint.h"
#include "core/remote/tap/tap.h"

namespace milliard::remote {

/// Where a table lies: something that answers ADQL. It all blocks, and throws Error and Cancelled.
class Site {
public:
    virtual ~Site() = default;

    /// The address in use; empty for this program.
    virtual std::string address() const = 0;
    /// How many candidates go into one upload; 0 if it takes none.
    virtual std::size_t batchRows(const Progress& progress) = 0;
    virtual Fetched run(TapQuery query, const Progress& progress) = 0;
    /// About the table's usual position, if it is published.
    virtual std::optional<Footprint> footprint(const std::string& table, const Progress& progress) = 0;

    /// Since the last call.
    virtual net::Traffic takeTraffic() = 0;
};

/// It has the one table.
std::shared_ptr<Site> localSite(Engine& engine, const Executor& executor, TableState table);

/// When an address fails it goes on to the next for good, and tells `warn` so.
std::shared_ptr<Site> mirroredSite(Engine& engine, const Executor& executor, std::span<const std::string> urls,
                                   bool isAsync, std::function<void(const std::string&)> warn);

} // namespace milliard::remote
