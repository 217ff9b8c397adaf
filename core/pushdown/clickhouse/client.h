#pragma once

#include "core/formats/source.h"
#include "core/net/http.h"
#include "core/pushdown/sql_dialect.h"

#include "core/formats/row_source.h"
#include <map>

namespace milliard::clickhouse {

/// From `clickhouse://HOST:PORT/DATABASE.TABLE?cluster=NAME`, where the port, the database and the cluster may be left
/// out.
struct Address {
    /// Throws Error.
    explicit Address(const Source& source);

    /// Of the server's HTTP interface at that place.
    std::string urlAt(const std::string& otherHost, int otherPort) const;
    std::string url() const { return urlAt(host, port); }
    /// Of a table in the same database, for SQL.
    std::string qualified(const std::string& name) const;

    bool isSecure = false;
    std::string host;
    int port = 0;
    std::string database;
    std::string table;
    std::string cluster;
};

/// One server, over HTTP, with the settings under which a result is whole or an error. For any thread. It all blocks,
/// and throws Error and Cancelled.
class Client {
public:
    Client(std::string url, const Progress& progress);

    const std::string& url() const { return m_url; }

    void select(const pushdown::Statement& statement, const RowSource::Consumer& consume,
                const Progress& progress) const;
    /// A small result, with each value as text.
    std::vector<std::vector<std::string>> texts(const std::string& sql, std::size_t columns,
                                                const Progress& progress) const;
    /// For a statement without a result. An insertion's data follow it.
    void execute(std::string sql, const Progress& progress) const;

private:
    void post(std::string body, net::Parameters parameters, const std::function<void(std::string_view)>& consume,
              const Progress& progress) const;
    void kill(const std::string& queryId) const;
    [[noreturn]] void failWith(std::string_view complaint) const;

    std::string m_url;
    net::Parameters m_settings;
    bool m_mayChangeSettings = true;
};

} // namespace milliard::clickhouse
