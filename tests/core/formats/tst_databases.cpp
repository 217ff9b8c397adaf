#include "tests/core/formats/database_samples.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

#include <QProcess>

#include <thread>

using namespace milliard;
using namespace milliard::test;

namespace {

std::shared_ptr<const Table> openAt(const std::string& source, const Progress& progress = {}) {
    return openTables(Source::parse(source), Tables::First, Executor(), progress).front().table;
}

std::string readAt(const std::string& source) {
    std::string text;
    const std::string error = errorOf([&] { text = tableText(*openAt(source)); });
    return text.empty() ? error : text;
}

/// Whether a stop ends a query that would never send a row.
bool isInterrupted(const std::string& source) {
    std::stop_source stop;
    const std::jthread user([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        stop.request_stop();
    });
    try {
        openAt(source, Progress(stop.get_token()));
        return false;
    } catch (const Cancelled&) {
        return true;
    }
}

} // namespace

/// Against real SQLite files, a real PostgreSQL server, and SQLite again through ODBC.
class DatabasesTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    QProcess m_server;
    std::string m_address;

    std::string sqlite() const { return "sqlite:" + (m_folder / "sky.db").string(); }

private Q_SLOTS:
    void initTestCase() {
        COMPARE_TEXT(m_folder.python(sqliteSample), "");
        if (!isInstalled("psql")) {
            return;
        }
        m_server.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_server.start("/usr/bin/python3",
                       {qEnvironmentVariable("MILLIARD_SOURCE_DIR") + "/tests/support/postgresql.py"});
        while (!m_server.canReadLine() && m_server.waitForReadyRead(-1)) {
        }
        m_address = m_server.readLine().trimmed().toStdString();
        QVERIFY(!m_address.empty());
        COMPARE_TEXT(m_folder.run("psql", {"-Xq", m_address.c_str(), "-c", postgresqlSample}), "");
    }

    void cleanupTestCase() {
        m_server.closeWriteChannel();
        m_server.waitForFinished();
    }

    void init() {
        if (QByteArray(QTest::currentTestFunction()).startsWith("postgresql") && m_address.empty()) {
            QSKIP("PostgreSQL is not installed");
        }
    }

    void sqliteColumnsGetTheTypeOfAllTheirValues() {
        const std::string expected = "id int64: 4295806720123456789 null null\n"
                                     "ra float64: 0.1 2 null\n"
                                     "code string: <007> <=a,\"b\n#> null\n"
                                     "ok bool: true false null\n"
                                     "seen time: 2024-02-29 null null\n"
                                     "loose float64: 1 2.5 null\n"
                                     "raw string: <00ff> null null\n";
        COMPARE_TEXT(readAt(sqlite() + "#odd \"name"), expected);
        COMPARE_TEXT(m_folder.read("sky.db"), expected);
        QCOMPARE(m_folder.openAll("sky.db").size(), 2U);
    }

    void sqliteRunsQueriesAndChangesNothing() {
        COMPARE_TEXT(readAt(sqlite() + "#SELECT name, 2 * mag AS m FROM stars WHERE name <> '#?' ORDER BY id DESC;"),
                     "name string: <12> <α>\nm float64: null 25\n");
        COMPARE_TEXT(readAt(sqlite() + "#select NULL AS x from stars"), "x float64: null null\n");
        VERIFY_CONTAINS(readAt(sqlite() + "#SELECT nothing_ FROM stars"), "sky.db: no such column: nothing_");
        VERIFY_CONTAINS(readAt(sqlite() + "#stars; DROP TABLE stars"), "has no table 'stars; DROP TABLE stars'");
        VERIFY_CONTAINS(readAt(sqlite() + "#WITH q AS (SELECT 1) DELETE FROM stars RETURNING id"), "readonly");
        VERIFY_CONTAINS(readAt(sqlite() + "x"), "sky.dbx: No such file");
        QVERIFY(isInterrupted(sqlite() +
                              "#WITH RECURSIVE q(n) AS (SELECT 1 UNION ALL SELECT n FROM q) SELECT sum(n) FROM q"));
    }

    void sqliteShowsRowsThatAreStillInItsLog() {
        const auto add = [&] {
            return m_folder.python("import os, sqlite3\ndb = sqlite3.connect('log.db')\n"
                                   "db.executescript('PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS t (n); "
                                   "INSERT INTO t VALUES (1)')\nos._exit(0)");
        };
        for (const char* expected : {"n int64: 1\n", "n int64: 1 1\n"}) {
            COMPARE_TEXT(add(), "");
            COMPARE_TEXT(m_folder.read("log.db"), expected);
        }
    }

    void odbcReachesOtherDatabases() {
        const std::string address = "odbc:Driver=SQLite3;Database=" + (m_folder / "sky.db").string();
        const std::string text = readAt(address + "#stars");
        if (text.find("Can't open lib") != std::string::npos && !qEnvironmentVariableIsSet("MILLIARD_TEST_PEERS")) {
            QSKIP("SQLite's ODBC driver is not installed");
        }
        COMPARE_TEXT(text, "id int64: 1 2\nmag float64: 12.5 null\nname string: <α> <12>\n");
        VERIFY_CONTAINS(readAt(address + ";PWD=hunter2#stars"), "must not hold a password");
    }

    void postgresqlKeepsEveryDigit() {
        COMPARE_TEXT(readAt(m_address + "#My Sky.Stars"), "id int64: -4295806720123456789 null\n"
                                                          "n int16: 1 null\n"
                                                          "mag float32: 12.3 null\n"
                                                          "ra float64: 0.1 null\n"
                                                          "big uint64: 18446744073709551615 null\n"
                                                          "price float64: 1.25 null\n"
                                                          "ok bool: true null\n"
                                                          "name string: <007,\"\n> null\n"
                                                          "seen time: 2024-02-29T00:02:03.000004 null\n"
                                                          "day time: 1969-12-31 null\n"
                                                          "flux float32[≤4]: 1 null null 4 null null null null\n"
                                                          "tags string[≤2]: <a,b> <c> null null\n");
        QCOMPARE(openAt(m_address + "#counted")->info.rows, 200'000);
    }

    void postgresqlRunsQueriesAndChangesNothing() {
        COMPARE_TEXT(readAt(m_address + "#SELECT n, n FROM counted ORDER BY 1 DESC LIMIT 2 -- the last"),
                     "n int32: 200000 199999\nn_2 int32: 200000 199999\n");
        COMPARE_TEXT(readAt(m_address + "#SELECT n FROM counted WHERE false"), "n int32: \n");
        VERIFY_CONTAINS(readAt(m_address + "#SELECT nextval('counter')"), "read-only transaction");
        // An error after many rows must not leave a table that looks whole.
        VERIFY_CONTAINS(readAt(m_address + "#SELECT 1 / (n - 150000) FROM counted"), "division by zero");
        QVERIFY(isInterrupted(m_address + "#SELECT pg_sleep(3000)"));
    }

    void postgresqlTakesPasswordsFromTheEnvironment() {
        const std::string place = m_address.substr(m_address.find('@'));
        const std::string refusal = readAt("postgresql://reader:secret" + place);
        QVERIFY(refusal.find("PGPASSWORD") != std::string::npos && refusal.find("secret") == std::string::npos);
        qputenv("PGPASSWORD", "wrong");
        VERIFY_CONTAINS(readAt("postgresql://reader" + place), "password authentication failed");
        qputenv("PGPASSWORD", "secret");
        COMPARE_TEXT(openAt("postgresql://reader" + place)->info.name, "counted");
        qunsetenv("PGPASSWORD");
    }
};

QTEST_GUILESS_MAIN(DatabasesTest)
#include "tst_databases.moc"
