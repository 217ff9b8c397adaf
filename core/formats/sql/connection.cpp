#include "core/formats/sql/connection.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QSqlDriver>
#include <QSqlError>
#include <QUrl>
#include <QUrlQuery>

#include <sqlite3.h>

#include <atomic>

namespace milliard::sql {
namespace {

QString freshName() {
    static std::atomic<int> count = 0;
    return QString("milliard-%1").arg(++count);
}

std::string causeOf(const QSqlError& error) {
    const QString text = error.databaseText().isEmpty() ? error.driverText() : error.databaseText();
    return text.section("\nLINE ", 0, 0).simplified().toStdString();
}

/// Before the address can get into a message, the list of recent files or an export's header.
void refusePassword(const std::string& address) {
    static const QRegularExpression password(R"(^[^/]*//[^/@]*:[^/]*@|[?&;:]\s*(pwd|password)\s*=)",
                                             QRegularExpression::CaseInsensitiveOption);
    if (password.match(QString::fromStdString(address)).hasMatch()) {
        fail("a database's address must not hold a password; put it in PGPASSWORD or ~/.pgpass for PostgreSQL, and in "
             "MILLIARD_ODBC_PASSWORD or the data source for ODBC");
    }
}

} // namespace

std::filesystem::path sqliteFile(const Source& source) {
    std::string_view path = source.file.native();
    takeUntil(path, ':');
    return path.substr(path.starts_with("///") ? 2 : 0);
}

Connection::Connection(const Source& source, const std::stop_token& stop)
    : m_scheme(source.scheme()), m_address(source.file), m_stop(stop), m_registration{freshName()} {
    if (m_scheme != "sqlite") {
        refusePassword(m_address);
    }
    const QString driver = m_scheme == "sqlite" ? "QSQLITE" : isPostgresql() ? "QPSQL" : "QODBC";
    if (!QSqlDatabase::isDriverAvailable(driver)) {
        fail("cannot open {}: Qt's driver for it is not installed; on Debian, it is in libqt6sql6-{}", m_address,
             driver.sliced(1).toLower().toStdString());
    }
    m_database = QSqlDatabase::addDatabase(driver, m_registration.name);
    configure(m_database);
    if (!m_database.open()) {
        fail("cannot open {}: {}", m_address, causeOf(m_database.lastError()));
    }
    if (isPostgresql()) {
        run("SET default_transaction_read_only = on; SET timezone = 'UTC'; SET extra_float_digits = 3");
    }
    if (const std::function<void()> interrupt = makeInterrupter()) {
        // On a thread of its own, since whoever stops must not wait for a server.
        m_onStop.emplace(m_stop, [this, interrupt] { m_interrupting = std::async(std::launch::async, interrupt); });
    }
}

void Connection::configure(QSqlDatabase& database) const {
    const QString rest = QString::fromStdString(m_address).section(':', 1);
    if (m_scheme == "sqlite") {
        database.setDatabaseName(QString::fromStdString(std::filesystem::absolute(sqliteFile({m_address}))));
        database.setConnectOptions("QSQLITE_OPEN_READONLY");
    } else if (m_scheme == "odbc") {
        database.setDatabaseName(rest);
        database.setPassword(qEnvironmentVariable("MILLIARD_ODBC_PASSWORD"));
        database.setConnectOptions("SQL_ATTR_ACCESS_MODE=SQL_MODE_READ_ONLY");
    } else {
        const QUrl url("postgresql:" + rest);
        if (!url.isValid() || !rest.startsWith("//")) {
            fail("cannot open {}: write postgresql://USER@HOST:PORT/DATABASE#TABLE", m_address);
        }
        database.setHostName(url.host());
        database.setPort(url.port());
        database.setUserName(url.userName());
        database.setDatabaseName(url.path().mid(1));
        QStringList options{"connect_timeout=10", "application_name=milliard"};
        for (const auto& [key, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
            options << key + "=" + value;
        }
        database.setConnectOptions(options.join(';'));
    }
}

std::function<void()> Connection::makeInterrupter() {
    if (m_scheme == "sqlite") {
        const QVariant handle = m_database.driver()->handle();
        return [connection = *static_cast<sqlite3* const*>(handle.constData())] { sqlite3_interrupt(connection); };
    }
    if (!isPostgresql() || !m_stop.stop_possible()) {
        return {};
    }
    QSqlQuery process = run("SELECT pg_backend_pid()");
    next(process);
    return [address = m_address, id = process.value(0).toInt()] {
        Connection({address}).run(QString("SELECT pg_cancel_backend(%1)").arg(id));
    };
}

std::vector<Connection::Relation> Connection::relations() {
    std::vector<Relation> found;
    if (isPostgresql()) {
        QSqlQuery list = run(R"(
            SELECT CASE WHEN pg_table_is_visible(c.oid) THEN '' ELSE nspname || '.' END || relname, c.oid::regclass::text
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'v', 'm', 'f', 'p') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
                AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
            ORDER BY 1)");
        while (next(list)) {
            found.push_back({list.value(0).toString().toStdString(), list.value(1).toString()});
        }
        return found;
    }
    if (m_scheme == "sqlite") {
        // Listing the tables of a damaged file would find none, and not say why.
        run("SELECT count(*) FROM sqlite_master");
    }
    for (const QString& name : m_database.tables(QSql::Tables) + m_database.tables(QSql::Views)) {
        if (m_scheme != "sqlite") {
            found.push_back({name.toStdString(), m_database.driver()->escapeIdentifier(name, QSqlDriver::TableName)});
        } else if (!name.startsWith("sqlite_")) {
            found.push_back({name.toStdString(), '"' + QString(name).replace('"', "\"\"") + '"'});
        }
    }
    return found;
}

QSqlQuery Connection::run(const QString& statement) {
    Progress(m_stop).throwIfCancelled();
    QSqlQuery query(m_database);
    query.setForwardOnly(true);
    query.setNumericalPrecisionPolicy(m_scheme == "odbc" ? QSql::HighPrecision : QSql::LowPrecisionDouble);
    query.exec(statement);
    check(query);
    return query;
}

bool Connection::next(QSqlQuery& query) const {
    const bool hasRow = query.next();
    if (!hasRow) {
        check(query);
    }
    return hasRow;
}

void Connection::check(const QSqlQuery& query) const {
    Progress(m_stop).throwIfCancelled();
    if (query.lastError().isValid()) {
        fail("cannot read {}: {}", m_address, causeOf(query.lastError()));
    }
}

} // namespace milliard::sql
