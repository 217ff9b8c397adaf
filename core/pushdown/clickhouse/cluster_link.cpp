#include "core/pushdown/clickhouse/clickhouse.h"
#include "core/pushdown/clickhouse/cluster_dialect.h"
#include "core/pushdown/clickhouse/columns.h"
#include "core/pushdown/sql_table.h"

namespace milliard::clickhouse {
namespace {

/// The function that avoids the error is older than the error.
NanAsInteger nanAsIntegerOf(const Client& client, const Progress& progress) {
    const auto found = client.texts("SELECT name FROM system.functions WHERE name = 'ifNotFinite'", 1, progress);
    return found.empty() ? NanAsInteger::IsArbitrary : NanAsInteger::IsError;
}

class ClusterLink : public pushdown::Link {
public:
    ClusterLink(const Address& address, const Progress& progress)
        : m_client(address.url(), progress), m_nanAsInteger(nanAsIntegerOf(m_client, progress)),
          m_from(address.qualified(address.table)), m_info{address.table} {
        for (const StoredColumn& column : columnsOf(address, m_client, progress)) {
            m_info.columns.push_back(column.info);
            m_spellings[column.info.name] = column.spelling;
        }
        if (m_info.columns.empty()) {
            fail("{} has no table {}.{}", address.url(), address.database, address.table);
        }
    }

    const TableInfo& info() const override { return m_info; }
    bool isArchive() const override { return false; }
    std::unique_ptr<pushdown::SqlDialect> dialect() const override {
        return makeDialect(m_from, m_info, m_spellings, m_nanAsInteger);
    }

    void run(const pushdown::Statement& statement, const RowSource::Consumer& consume,
             const Progress& progress) const override {
        m_client.select(statement, consume, progress);
    }

private:
    Client m_client;
    NanAsInteger m_nanAsInteger;
    std::string m_from;
    TableInfo m_info;
    Spellings m_spellings;
};

} // namespace

TableRef openTable(const Source& source, const Progress& progress) {
    return pushdown::openSqlTable(std::make_unique<ClusterLink>(Address(source), progress), source.text(), progress);
}

} // namespace milliard::clickhouse
