#include "core/pushdown/tap/archive_table.h"

#include "core/base/text.h"
#include "core/engine/local_engine.h"
#include "core/pushdown/sql_table.h"
#include "core/pushdown/tap/archive_dialect.h"
#include "core/query/syntax/tokens.h"
#include "core/remote/tap/tap.h"

#include <QRegularExpression>

namespace milliard::pushdown {
namespace {

/// One that is spelled as in ADQL stays as it is, and anything else is quoted, so that it cannot be more than a name.
std::string tableInAdql(const std::string& name) {
    static const QRegularExpression path(R"re(\A([A-Za-z]\w*|"([^"]|"")+")(\.(?1))*\z)re");
    return path.match(QString::fromStdString(name)).hasMatch() ? name : adql::quotedText(name, '"');
}

bool tellsOfTimeout(const Error& error) {
    static const QRegularExpression words("timed? ?out|time limit|out of time",
                                          QRegularExpression::CaseInsensitiveOption);
    return words.match(error.what()).hasMatch();
}

class ArchiveLink : public Link {
public:
    ArchiveLink(const Source& source, const Progress& progress)
        : m_service(m_reader, m_executor, source.file), m_from(tableInAdql(source.table.value_or(""))) {
        m_service.capabilities(progress);
        // The reply has the types that rows will come in, which TAP_SCHEMA only hints at.
        m_info = {.name = source.stem(), .columns = fetch("SELECT TOP 1 * FROM " + m_from, progress)->info().columns};
        for (ColumnInfo& column : m_info.columns) {
            column.mayHoldNulls = true;
            column.isBlank = false;
            column.revision = 0;
            if (column.isArray()) {
                column.unreadableBecause = "an archive's arrays come only with a query of your own";
            }
        }
    }

    const TableInfo& info() const override { return m_info; }
    bool isArchive() const override { return true; }
    std::unique_ptr<SqlDialect> dialect() const override { return makeArchiveDialect(m_from, m_info); }

    void run(const Statement& statement, const RowSource::Consumer& consume, const Progress& progress) const override {
        const TableRef result = fetch(statement.text, progress);
        RowsRequest request;
        for (const ColumnInfo& column : result->info().columns) {
            if (column.valuesPerRow() == 1) {
                request.expressions.push_back(Expression::named(column.name));
            }
        }
        if (request.expressions.size() != statement.columns) {
            fail("{} sent {} columns where {} were due", m_service.url(), request.expressions.size(),
                 statement.columns);
        }
        m_reader.await({result, {}, request}, progress,
                       [&](const Batch& batch) { consume(batch.rows, batch.columns); });
    }

private:
    /// What takes too long for one request is asked again as a job.
    TableRef fetch(const std::string& adql, const Progress& progress) const {
        remote::TapService service = m_service;
        remote::Fetched fetched;
        try {
            fetched = service.run({adql}, progress);
        } catch (const Error& error) {
            if (!tellsOfTimeout(error)) {
                throw;
            }
            fetched = service.run({.adql = adql, .isAsync = true}, progress);
        }
        if (!fetched.truncation.empty()) {
            fail("{} did not send all that was asked for: {}; use fewer bins or rows", service.url(),
                 fetched.truncation);
        }
        return fetched.table;
    }

    /// These read the replies, and last as long as any query does.
    Executor m_executor{1};
    mutable LocalEngine m_reader{m_executor};
    remote::TapService m_service;
    std::string m_from;
    TableInfo m_info;
};

} // namespace

TableRef openArchiveTable(const Source& source, const Progress& progress) {
    if (!source.table) {
        fail("name one of the archive's tables, as in {}#SCHEMA.TABLE", source.file.string());
    }
    return openSqlTable(std::make_unique<ArchiveLink>(source, progress), source.text(), progress);
}

} // namespace milliard::pushdown
