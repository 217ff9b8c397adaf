#include "core/remote/tap/tap.h"

#include "core/base/text.h"
#include "core/formats/votable/documents.h"
#include "core/net/address.h"
#include "core/query/syntax/tokens.h"
#include "core/remote/tap/job.h"
#include "core/remote/temporary_file.h"

#include <algorithm>
#include <bit>
#include <list>

namespace milliard::remote {
namespace {

/// A service should list a name as a query spells it, but some leave out the quotes.
std::string spelledTable(const std::string& listed) {
    const std::vector<adql::Token> tokens = adql::tokenise(listed);
    bool isPath = tokens.size() % 2 == 0;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        isPath = isPath && (at % 2 == 1 ? tokens[at].is(".")
                                        : tokens[at].isName() || tokens[at].kind == adql::Token::Kind::Keyword);
    }
    return isPath ? listed : adql::quotedText(listed, '"');
}

/// Whether the outermost SELECT has TOP `rows`.
bool asksForJust(const std::vector<adql::Token>& tokens, std::int64_t rows) {
    int depth = 0;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        depth += tokens[at].is("(") ? 1 : tokens[at].is(")") ? -1 : 0;
        if (depth == 0 && tokens[at].is("TOP") && numberIn<std::int64_t>(tokens[at + 1].text) == rows) {
            return true;
        }
    }
    return false;
}

/// Wider than what draws a warning, since a quick query is cheap to count. Some services send one row too many.
bool couldBeLimit(std::int64_t rows) {
    return rows >= 50 &&
           (rows % 50 == 0 || (rows + 1) % 100 <= 2 || std::has_single_bit(static_cast<std::uint64_t>(rows)));
}

/// Services built on OpenCADC's library need the resource's type, and older ones read binary rows as no rows at all.
std::shared_ptr<const Writer> uploadWriterFor(const Capabilities& can) {
    return votable::makeWriter({.isText = !can.knowsBinary2, .resourceType = "results"});
}

} // namespace

std::string tapBaseOf(std::string_view url) {
    url = trimmed(url);
    const std::string whole = net::checkedUrl(std::string(url.substr(url.starts_with("tap+") ? 4 : 0)));
    std::string_view base = std::string_view(whole).substr(0, whole.find('?'));
    for (const std::string_view ending : {"/", "/sync", "/async", "/capabilities", "/tables"}) {
        base.remove_suffix(base.ends_with(ending) ? ending.size() : 0);
    }
    return std::string(base);
}

TapService::TapService(Engine& engine, const Executor& executor, const std::string& url)
    : m_engine(engine), m_executor(executor), m_url(tapBaseOf(url)) {}

const Capabilities& TapService::capabilities(const Progress& progress) {
    if (!m_capabilities) {
        try {
            const net::Response response = net::fetch({m_url + "/capabilities"}, progress.part(0, 0));
            m_traffic += response.traffic;
            m_capabilities = readCapabilities(response.body);
        } catch (const net::Unavailable&) {
            throw;
        } catch (const Error&) {
            // If more is amiss than this document, the query will tell.
            m_capabilities.emplace();
        }
    }
    return *m_capabilities;
}

Records TapService::askSchema(const std::string& adql, const Progress& progress) {
    const Fetched fetched = run({adql}, progress);
    if (fetched.isSurelyTruncated) {
        fail("{} cannot list all that it has: {}", m_url, fetched.truncation);
    }
    return {m_engine, fetched.table, progress.part(1, 1)};
}

std::vector<ArchiveTable> TapService::tables(const Progress& progress) {
    const Records records = askSchema("SELECT schema_name, table_name, description FROM TAP_SCHEMA.tables", progress);
    std::vector<ArchiveTable> found(records.size());
    for (std::size_t row = 0; row < records.size(); ++row) {
        found[row] = {records.text(row, "schema_name"), spelledTable(records.text(row, "table_name")),
                      records.text(row, "table_name"), records.text(row, "description")};
    }
    std::ranges::sort(found, {}, [](const ArchiveTable& table) { return std::tie(table.schema, table.name); });
    return found;
}

std::vector<ArchiveColumn> TapService::columns(const ArchiveTable& table, const Progress& progress) {
    // With a star, since only TAP 1.1 has the column that gives the order.
    const Records records = askSchema(
        "SELECT * FROM TAP_SCHEMA.columns WHERE table_name = " + adql::quotedText(table.listedName), progress);
    std::vector<std::pair<std::int64_t, std::size_t>> order(records.size());
    for (std::size_t row = 0; row < records.size(); ++row) {
        order[row] = {numberIn<std::int64_t>(records.text(row, "column_index")).value_or(INT64_MAX), row};
    }
    std::ranges::sort(order);
    std::vector<ArchiveColumn> found;
    for (const auto& [index, row] : order) {
        const std::string name = records.text(row, "column_name");
        const std::string indexed = records.text(row, "indexed");
        const std::vector<adql::Token> tokens = adql::tokenise(name);
        const bool isSpelled = tokens.size() == 2 && tokens[0].kind == adql::Token::Kind::QuotedName;
        found.push_back({isSpelled ? name : adql::delimited(name), records.text(row, "datatype"),
                         records.text(row, "unit"), records.text(row, "ucd"), records.text(row, "description"),
                         indexed == "1" || indexed == "true"});
    }
    return found;
}

Fetched TapService::send(const TapQuery& query, const Progress& progress) {
    constexpr std::int64_t anyNumber = 1'000'000'000;
    const Capabilities& can = capabilities(progress);
    const std::int64_t rowLimit = std::min(query.maxRows.value_or(anyNumber), can.mostRows.value_or(anyNumber));
    net::Request request{
        m_url + (query.isAsync ? "/async" : "/sync"),
        {{"REQUEST", "doQuery"}, {"LANG", "ADQL"}, {"MAXREC", std::to_string(rowLimit)}, {"QUERY", query.adql}},
        net::Request::Method::Post};

    std::list<TemporaryFile> files;
    std::string uploads;
    for (const auto& [name, rows] : query.uploads) {
        if (adql::delimited(name) != name) {
            fail("an uploaded table needs a name of letters, digits and _ that ADQL does not reserve, not '{}'", name);
        }
        if (rows->info().rows > can.uploadRows.value_or(INT64_MAX) ||
            rows->info().rows > can.uploadBytes.value_or(INT64_MAX)) {
            fail("{} takes no upload as large as the {} rows of {}", m_url, withCommas(rows->info().rows), name);
        }
        const TemporaryFile& file = files.emplace_back();
        file.write(*uploadWriterFor(can), *rows, m_executor, progress.part(0, 0));
        if (const auto bytes = static_cast<std::int64_t>(file_size(file.path()));
            bytes > can.uploadBytes.value_or(bytes)) {
            fail("{} takes uploads of up to {} bytes, and {} has {}; send fewer rows or columns", m_url,
                 withCommas(can.uploadBytes.value_or(0)), name, withCommas(bytes));
        }
        const std::string part = fmt::format("table{}", files.size());
        uploads += fmt::format("{}{},param:{}", uploads.empty() ? "" : ";", name, part);
        request.attachments.push_back({part, file.path(), "application/x-votable+xml"});
    }
    if (!uploads.empty()) {
        request.parameters.emplace_back("UPLOAD", uploads);
    }

    std::optional<UwsJob> job;
    if (query.isAsync) {
        request = {job.emplace(request, progress).run(query.onPhase, progress)};
    }
    Fetched fetched = fetchTable(m_engine, request, rowLimit, progress);
    fetched.traffic += job ? job->traffic() : net::Traffic();
    m_traffic += fetched.traffic;
    return fetched;
}

void TapService::verify(const TapQuery& query, Fetched& fetched, const Progress& progress) {
    TapQuery counting = query;
    counting.maxRows.reset();
    counting.adql = fmt::format("SELECT COUNT(*) AS n FROM (\n{}\n) AS counted", query.adql);
    std::optional<std::int64_t> count;
    try {
        const Fetched reply = send(counting, progress.part(1, 1));
        fetched.traffic += reply.traffic;
        const Records records(m_engine, reply.table, progress.part(1, 1));
        count = records.size() == 1 ? numberIn<std::int64_t>(records.text(0, "n")) : std::nullopt;
    } catch (const Error&) {
        return;
    }
    if (const std::int64_t rows = fetched.table->info().rows; count > rows) {
        fetched.isSurelyTruncated = true;
        fetched.truncation = fmt::format("the result is truncated: the service sent {} of its {} rows",
                                         withCommas(rows), withCommas(count.value_or(0)));
    } else if (count) {
        fetched.truncation.clear();
    }
}

Fetched TapService::run(const TapQuery& query, const Progress& progress) {
    std::vector<adql::Token> tokens = adql::tokenise(query.adql);
    std::erase_if(tokens, [](const adql::Token& token) { return token.kind == adql::Token::Kind::Comment; });
    // Many services refuse the semicolon that people end a query with.
    TapQuery plain = query;
    if (tokens.size() > 1 && tokens.end()[-2].is(";")) {
        plain.adql.resize(tokens.end()[-2].position);
    }

    Fetched fetched = send(plain, progress);
    const std::int64_t rows = fetched.table->info().rows;
    if (asksForJust(tokens, rows)) {
        fetched.truncation.clear();
        fetched.isSurelyTruncated = false;
    } else if (!fetched.isSurelyTruncated &&
               (!fetched.truncation.empty() || rows == capabilities(progress).defaultRows ||
                (!query.isAsync && couldBeLimit(rows)))) {
        verify(plain, fetched, progress);
    }
    return fetched;
}

} // namespace milliard::remote
