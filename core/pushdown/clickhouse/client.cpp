#include "core/pushdown/clickhouse/client.h"

#include "core/base/text.h"
#include "core/net/address.h"
#include "core/net/exchange.h"
#include "core/pushdown/clickhouse/native.h"
#include "core/pushdown/clickhouse/spelling.h"
#include "core/pushdown/limits.h"

#include <QUrl>
#include <QUrlQuery>
#include <QUuid>

namespace milliard::clickhouse {
namespace {

using namespace std::chrono_literals;

/// With any other value, each of these lets a result lack rows and say nothing. A server gets those that it knows.
const std::map<std::string, std::string> safeSettings{{"skip_unavailable_shards", "0"},
                                                      {"distributed_group_by_no_merge", "0"},
                                                      {"empty_result_for_aggregation_by_empty_set", "0"},
                                                      {"extremes", "0"},
                                                      {"limit", "0"},
                                                      {"offset", "0"},
                                                      {"use_query_cache", "0"},
                                                      {"wait_for_async_insert", "1"},
                                                      {"read_overflow_mode", "throw"},
                                                      {"read_overflow_mode_leaf", "throw"},
                                                      {"group_by_overflow_mode", "throw"},
                                                      {"sort_overflow_mode", "throw"},
                                                      {"result_overflow_mode", "throw"},
                                                      {"timeout_overflow_mode", "throw"},
                                                      {"timeout_overflow_mode_leaf", "throw"},
                                                      {"set_overflow_mode", "throw"}};

/// A server's pooled connection to a shard still held part of an earlier query. The server then drops that connection.
class StaleConnection : public Error {
public:
    using Error::Error;
};

net::Request postOf(const std::string& url, const net::Parameters& parameters, std::string body) {
    return {.url = net::checkedUrl(url, parameters), .method = net::Request::Method::Post, .bytes = std::move(body)};
}

} // namespace

Address::Address(const Source& source) {
    const QUrl url(QString::fromStdString(source.file.string()));
    if (!url.userInfo().isEmpty()) {
        fail("an address cannot hold a user or a password; put them in the file of credentials");
    }
    const std::string path = url.path().mid(1).toStdString();
    const std::size_t dot = path.find('.');
    const QUrlQuery options(url);
    isSecure = url.scheme().endsWith("https");
    host = url.host().toStdString();
    port = url.port(isSecure ? 8443 : 8123);
    database = dot == std::string::npos ? "default" : path.substr(0, dot);
    table = path.substr(dot + 1);
    cluster = options.queryItemValue("cluster", QUrl::FullyDecoded).toStdString();
    if (!url.isValid() || host.empty() || database.empty() || table.empty() || source.table ||
        options.queryItems().size() != (cluster.empty() ? 0 : 1)) {
        fail("write the address of a table in ClickHouse as clickhouse://HOST:PORT/DATABASE.TABLE");
    }
}

std::string Address::urlAt(const std::string& otherHost, int otherPort) const {
    const bool needsBrackets = otherHost.find(':') != std::string::npos;
    return fmt::format("{}://{}:{}/", isSecure ? "https" : "http", needsBrackets ? "[" + otherHost + "]" : otherHost,
                       otherPort);
}

std::string Address::qualified(const std::string& name) const {
    return identifier(database) + "." + identifier(name);
}

Client::Client(std::string url, const Progress& progress) : m_url(std::move(url)) {
    std::map<std::string, std::string> current;
    for (const auto& row : texts("SELECT name, value FROM system.settings", 2, progress)) {
        current[row[0]] = row[1];
    }
    if (!current.contains("skip_unavailable_shards")) {
        fail("{} does not list the settings of a ClickHouse server", m_url);
    }
    // An account that may change nothing is refused by the server if one of its settings is unsafe.
    m_mayChangeSettings = current["readonly"] != "1";
    for (const auto& [name, value] : safeSettings) {
        if (current.contains(name) && (m_mayChangeSettings || current[name] != value)) {
            m_settings.emplace_back(name, value);
        }
    }
    if (m_mayChangeSettings) {
        m_settings.insert(m_settings.end(), {{"max_query_size", std::to_string(2 * limits::sqlBytes)},
                                             {"max_ast_elements", std::to_string(limits::sqlBytes)},
                                             {"max_expanded_ast_elements", std::to_string(limits::sqlBytes)},
                                             {"insert_distributed_sync", "1"}});
    }
}

void Client::select(const pushdown::Statement& statement, const RowSource::Consumer& consume,
                    const Progress& progress) const {
    net::Parameters parameters{{"wait_end_of_query", statement.isStream ? "0" : "1"}};
    constexpr std::size_t numbersPerBlock = std::size_t{1} << 21;
    if (const std::size_t rows = numbersPerBlock / statement.breadth; rows < 65'536 && m_mayChangeSettings) {
        parameters.emplace_back("max_block_size", std::to_string(std::max<std::size_t>(rows, 32)));
    }
    BlockReader reader(statement.columns, consume);
    const auto endsWithBlock = [&] {
        const std::string rest = reader.finish();
        if (const std::size_t complaint = rest.find("Code: "); complaint != std::string::npos) {
            // Since 25.11, a line with its length and a closing mark follow it.
            const std::size_t mark = rest.find("\r\n__exception__", complaint);
            const std::size_t end = mark == std::string::npos ? mark : rest.rfind('\n', mark);
            failWith(std::string_view(rest).substr(complaint, end - complaint));
        }
        return rest.empty();
    };
    bool hasBegun = false;
    const auto take = [&](std::string_view bytes) {
        hasBegun = true;
        reader.add(bytes);
    };
    constexpr int mostTries = 4;
    for (int tries = 1;; ++tries) {
        try {
            post(statement.text + " FORMAT Native", parameters, take, progress);
            break;
        } catch (const StaleConnection&) {
            if (hasBegun || tries == mostTries) {
                throw;
            }
        } catch (const net::Unavailable&) {
            // After an error among the rows, newer servers break the connection off.
            endsWithBlock();
            throw;
        }
    }
    if (!endsWithBlock()) {
        fail("the reply of {} is cut off, or is not ClickHouse's", m_url);
    }
}

std::vector<std::vector<std::string>> Client::texts(const std::string& sql, std::size_t columns,
                                                    const Progress& progress) const {
    std::vector<std::vector<std::string>> found;
    const auto keep = [&](std::size_t rows, std::span<const Chunk> values) {
        for (std::size_t row = 0; row < rows; ++row) {
            std::ranges::transform(values, std::back_inserter(found.emplace_back()),
                                   [row](const Chunk& column) { return toText(valueAt(column, row)); });
        }
    };
    select({sql, columns}, keep, progress);
    return found;
}

void Client::execute(std::string sql, const Progress& progress) const {
    post(std::move(sql), {{"wait_end_of_query", "1"}}, [](std::string_view) {}, progress);
}

void Client::post(std::string body, net::Parameters parameters, const std::function<void(std::string_view)>& consume,
                  const Progress& progress) const {
    progress.throwIfCancelled();
    const std::string id = "milliard-" + QUuid::createUuid().toString(QUuid::Id128).toStdString();
    parameters.insert(parameters.end(), m_settings.begin(), m_settings.end());
    parameters.emplace_back("query_id", id);
    net::Exchange done;
    try {
        done = net::exchangeOnce(postOf(m_url, parameters, std::move(body)), consume, Progress(progress.stopToken()));
    } catch (...) {
        kill(id);
        throw;
    }
    const int status = done.response.status;
    if (!done.fault.empty()) {
        if (!done.isWorthRepeating) {
            kill(id);
        }
        throw net::Unavailable(fmt::format("{} is not available: {}", m_url, done.fault));
    }
    if (status == 401 || status == 403) {
        fail("{} {}", m_url,
             done.wasSignedIn ? "refuses your credentials" : "is closed to you; add it to the file of credentials");
    }
    if (status != 200) {
        failWith(done.response.body.starts_with("Code: ")
                     ? done.response.body
                     : fmt::format("status {}; is that the port of ClickHouse's HTTP interface?", status));
    }
}

/// Hanging up does not stop a query. One that the server is still reading is not yet found.
void Client::kill(const std::string& queryId) const {
    net::Request request = postOf(m_url, {}, "KILL QUERY WHERE query_id = " + textLiteral(queryId));
    request.patience = 2s;
    request.mayRepeat = false;
    try {
        for (int tries = 1; net::fetch(request, {}).body.empty() && tries < 3; ++tries) {
            net::pause(50ms * tries, {});
        }
    } catch (const Error&) {
        // What ended the query is the news.
        return;
    }
}

void Client::failWith(std::string_view complaint) const {
    constexpr std::string_view start = "DB::Exception: ";
    constexpr std::array codesOfShards{"32", "209", "210", "279"};
    const bool hasCode = complaint.starts_with("Code: ");
    const std::string code(hasCode ? complaint.substr(6, complaint.find_first_of(",.") - 6) : "");
    const std::size_t begin = complaint.find(start);
    std::string cause(complaint.substr(begin == std::string::npos ? 0 : begin + start.size()));
    std::ranges::replace(cause, '\n', ' ');
    cause = trimmed(std::string_view(cause).substr(0, std::min<std::size_t>(cause.find(", e.what()"), 400)));
    if (std::ranges::count(codesOfShards, code) > 0) {
        const std::size_t lastCause = cause.rfind("Exception: ");
        throw net::Unavailable(fmt::format("a shard of {} is not available: {}", m_url,
                                           cause.substr(lastCause == std::string::npos ? 0 : lastCause + 11)));
    }
    const std::string message =
        fmt::format("{} reports an error: {}{}", m_url, cause, hasCode ? " (code " + code + ")" : "");
    if (code == "101") {
        throw StaleConnection(message);
    }
    throw Error(message);
}

} // namespace milliard::clickhouse
