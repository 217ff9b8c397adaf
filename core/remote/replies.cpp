#include "core/remote/replies.h"

#include "core/base/text.h"
#include "core/formats/votable/votable.h"
#include "core/remote/temporary_file.h"
#include "core/table/exact_text.h"

#include <algorithm>
#include <bit>

namespace milliard::remote {
namespace {

std::string complaint(const std::string& service, const std::string& error) {
    return fmt::format("{} reports an error{}{}", service, error.empty() ? "" : ": ", error);
}

/// A refusal's body often says more than its status.
net::Response downloadReply(const net::Request& request, const TemporaryFile& file, const Progress& progress) {
    try {
        return net::download(request, file.path(), progress);
    } catch (const net::Refused& refusal) {
        const auto error = [&]() -> std::optional<std::string> {
            try {
                return votable::verdictOf(refusal.body(), "", progress).error;
            } catch (const Error&) {
                return std::nullopt;
            }
        }();
        if (!error || refusal.status() == 401 || refusal.status() == 403) {
            throw;
        }
        throw net::Refused(complaint(net::shortUrl(request.url), *error), refusal.status(), refusal.body());
    }
}

bool mentionsVotable(std::string_view text) {
    return text.find("VOTABLE") != std::string_view::npos;
}

bool isCutVotable(std::string_view xml) {
    constexpr std::size_t reach = 2'000;
    const std::string_view end = xml.substr(xml.size() - std::min(xml.size(), reach));
    return xml.empty() || (mentionsVotable(xml.substr(0, reach)) && end.find("VOTABLE>") == std::string_view::npos);
}

/// What is no VOTable is the service's fault and not the query's, as when a page says that it is down.
votable::Verdict verdictOfReply(std::string_view xml, const std::string& name, const Progress& progress) {
    if (std::string_view start = trimmed(xml.substr(0, 300)); start.substr(0, 4).find('<') == std::string_view::npos) {
        throw net::Unavailable(
            fmt::format("{} is no VOTable; it starts with '{}'", name, shortened(takeUntil(start, '\n'))));
    }
    try {
        return votable::verdictOf(xml, name, progress);
    } catch (const Error& error) {
        throw net::Unavailable(error.what());
    }
}

/// Such as 250, 2,000 or 4,096.
bool looksLikeLimit(std::int64_t rows) {
    std::int64_t digits = rows;
    while (digits > 0 && digits % 10 == 0) {
        digits /= 10;
    }
    return rows >= 100 && ((rows % 50 == 0 && (digits < 10 || digits == 25 || rows % 1000 == 0)) ||
                           (rows > 1000 && std::has_single_bit(static_cast<std::uint64_t>(rows))));
}

void judgeLength(Fetched& fetched, bool hasOverflowed, std::optional<std::int64_t> rowLimit) {
    const std::int64_t rows = fetched.table->info().rows;
    fetched.isSurelyTruncated = hasOverflowed;
    if (hasOverflowed) {
        fetched.truncation = fmt::format("the result is truncated: the service has more rows than the {} that it sent",
                                         withCommas(rows));
    } else if ((rowLimit && rows > 0 && rows >= *rowLimit) || looksLikeLimit(rows)) {
        fetched.truncation = fmt::format("the result may be truncated: it has just {} rows, which {} a limit",
                                         withCommas(rows), rowLimit && rows >= *rowLimit ? "reaches" : "looks like");
    }
}

} // namespace

Fetched fetchTable(Engine& engine, const net::Request& request, std::optional<std::int64_t> rowLimit,
                   const Progress& progress) {
    const std::string service = net::shortUrl(request.url);
    const std::string name = "the reply of " + service;
    const TemporaryFile file;
    Fetched fetched;
    MappedFilePtr reply;
    for (int tries = request.mayRepeat ? 2 : 1; !reply || isCutVotable(reply->bytes()); --tries) {
        if (tries == 0) {
            throw net::Unavailable(
                fmt::format("{} was cut off after {} bytes", name, withCommas(std::ssize(reply->bytes()))));
        }
        reply.reset();
        fetched.traffic += downloadReply(request, file, progress.part(0, 0.7)).traffic;
        reply = Input(file.path(), name).contents(Input::Keep::No, progress.part(0.7, 0.7));
    }

    const std::string_view xml = reply->bytes();
    const votable::Verdict verdict = verdictOfReply(xml, name, progress);
    if (verdict.error) {
        throw Error(complaint(service, *verdict.error));
    }
    try {
        fetched.table = engine.openFirst(file.path().native(), progress.part(0.7, 1)).table;
    } catch (const Error& error) {
        std::string message = error.what();
        const std::size_t place = message.find(file.path().native());
        throw Error(place == std::string::npos ? message : message.replace(place, file.path().native().size(), name));
    }
    constexpr std::size_t longestPreamble = std::size_t{4} << 20;
    const std::string_view head = xml.substr(0, longestPreamble);
    const std::size_t data = std::min(head.find("<DATA>"), head.find(":DATA>"));
    fetched.preamble = head.substr(0, data == std::string_view::npos ? data : head.rfind('<', data));
    fetched.tables = verdict.tables;
    judgeLength(fetched, verdict.hasOverflowed, rowLimit);
    return fetched;
}

Records::Records(Engine& engine, const TableRef& table, const Progress& progress) : m_columns(table->info().columns) {
    RowsRequest request;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < m_columns.size(); ++place) {
        if (m_columns[place].isReadable() && !m_columns[place].isArray()) {
            places.push_back(place);
            request.expressions.push_back(Expression::named(m_columns[place].name));
        }
    }
    engine.await({table, {}, request}, progress, [&](const Batch& batch) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            std::vector<Value>& cells = m_rows.emplace_back(m_columns.size());
            for (std::size_t index = 0; index < places.size(); ++index) {
                cells[places[index]] = valueAt(batch.columns[index], row);
            }
        }
    });
}

std::string Records::text(std::size_t row, std::string_view column) const {
    for (std::size_t place = 0; place < m_columns.size(); ++place) {
        if (const Value& value = at(row, place); equalIgnoringCase(m_columns[place].name, column)) {
            return value == Value() ? "" : exactText(value, m_columns[place]);
        }
    }
    return {};
}

} // namespace milliard::remote
