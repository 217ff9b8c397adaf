#include "core/routing/destinations.h"

#include "core/pushdown/clickhouse/clickhouse.h"

namespace milliard {

void checkAnyDestination(const std::string& destination, IfExists ifExists) {
    if (const Source source{destination}; source.scheme() == "clickhouse") {
        clickhouse::checkDestination(Source::parse(destination), ifExists);
    } else if (source.isFar()) {
        fail("cannot write to {}: it is read-only", destination);
    } else {
        checkDestination(destination, ifExists);
    }
}

void writeAnywhere(const RowSource& rows, const std::string& destination, IfExists ifExists, const Executor& executor,
                   const Progress& progress) {
    if (Source{destination}.scheme() == "clickhouse") {
        clickhouse::load(rows, Source::parse(destination), ifExists, progress);
    } else {
        writeTable(rows, destination, ifExists, executor, progress);
    }
}

} // namespace milliard
