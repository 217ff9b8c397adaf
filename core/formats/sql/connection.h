#pragma once

#include "core/formats/source.h"
#include "core/scan/progress.h"

#include <QSqlDatabase>
#include <QSqlQuery>

#include <future>

namespace milliard::sql {

/// A read-only connection, for the thread that made it. Errors name the address.
class Connection {
public:
    /// A stop interrupts the query that is running.
    explicit Connection(const Source& source, const std::stop_token& stop = {});

    bool isPostgresql() const { return m_scheme == "postgresql"; }

    struct Relation {
        std::string name;
        /// As a query must spell it.
        QString quoted;
    };
    std::vector<Relation> relations();

    /// Its rows are fetched as they are asked for.
    QSqlQuery run(const QString& statement);
    /// Moves to the next row. Throws if the query has failed, which it can at any row.
    bool next(QSqlQuery& query) const;

private:
    /// Removes the connection from Qt's list, once nothing else refers to it.
    struct Registration {
        QString name;
        ~Registration() { QSqlDatabase::removeDatabase(name); }
    };

    void configure(QSqlDatabase& database) const;
    std::function<void()> makeInterrupter();
    void check(const QSqlQuery& query) const;

    std::string m_scheme;
    std::string m_address;
    std::stop_token m_stop;
    Registration m_registration;
    QSqlDatabase m_database;
    std::future<void> m_interrupting;
    std::optional<std::stop_callback<std::function<void()>>> m_onStop;
};

/// Of an `sqlite:` source.
std::filesystem::path sqliteFile(const Source& source);

} // namespace milliard::sql
