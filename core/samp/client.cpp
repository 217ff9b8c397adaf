#include "core/samp/client.h"

#include "core/net/http.h"

#include <QCoreApplication>
#include <QScopeGuard>

namespace milliard::samp {
namespace {

using namespace std::chrono_literals;
using enum Client::Response::Status;

constexpr std::chrono::milliseconds patienceWithHub = 30s;
constexpr std::chrono::milliseconds patienceAtLeaving = 3s;
/// A hub that is killed tells nobody.
constexpr auto heartbeat = 2s;

QVariantMap mapOf(const Message& message) {
    return {{"samp.mtype", QString::fromStdString(message.mtype)}, {"samp.params", message.parameters}};
}

Message messageIn(const QVariant& value) {
    const QVariantMap map = value.toMap();
    return {map["samp.mtype"].toString().toStdString(), map["samp.params"].toMap()};
}

std::string nameIn(const QVariant& metadata, const std::string& id) {
    constexpr qsizetype longest = 40;
    const std::string name = asOneLine(metadata.toMap().value("samp.name").toString().left(longest));
    return name.empty() ? id : name;
}

Client::Response responseIn(const QVariant& value) {
    const QVariantMap map = value.toMap();
    const std::string text = asOneLine(map["samp.error"].toMap().value("samp.errortxt"));
    if (map["samp.status"] == "samp.ok" || map["samp.status"] == "samp.warning") {
        return {Taken, text.empty() ? "" : "warns: " + text};
    }
    return {Failed, text.empty() ? "has failed, and gives no reason" : "has failed: " + text};
}

} // namespace

Client::Client(const std::vector<std::string_view>& mtypes, Listener listener, const Progress& progress)
    : m_listener(std::move(listener)), m_hub(findHub(progress)),
      m_patience(std::min(patienceWithHub, net::usualPatience())) {
    QVariantMap registration;
    try {
        registration = askHub("register", {QString::fromStdString(m_hub.secret)}, progress).toMap();
    } catch (const net::Unavailable& error) {
        fail("no SAMP hub answers, though there is a lock file; start TOPCAT, Aladin or samp_hub anew ({})",
             error.what());
    }
    m_key = registration["samp.private-key"].toString();
    m_hubId = registration["samp.hub-id"].toString().toStdString();
    if (m_key.isEmpty()) {
        fail("the SAMP hub has not registered Milliard: its answer holds no key");
    }
    m_anchor->client = this;

    QVariantMap subscriptions;
    for (const char* type :
         {"samp.app.ping", "samp.hub.disconnect", "samp.hub.event.shutdown", "samp.hub.event.register",
          "samp.hub.event.unregister", "samp.hub.event.metadata", "samp.hub.event.subscriptions"}) {
        subscriptions[type] = QVariantMap();
    }
    for (const std::string_view type : mtypes) {
        subscriptions[inAscii(type)] = QVariantMap();
    }
    const QVariantMap metadata{{"samp.name", "Milliard"},
                               {"samp.description.text", "An explorer for tables of a billion rows"},
                               {"milliard.version", QCoreApplication::applicationVersion()}};
    try {
        m_callback.emplace(std::bind_front(&Client::take, this), [this](const std::string& cause) {
            m_listener.onTrouble("a SAMP message was refused: " + cause);
        });
        askHub("declareMetadata", {m_key, metadata}, progress);
        askHub("setXmlrpcCallback", {m_key, QString::fromStdString(m_callback->url())}, progress);
        askHub("declareSubscriptions", {m_key, subscriptions}, progress);
        listPeers(progress);
    } catch (...) {
        leave();
        throw;
    }
    m_keeper = std::jthread([this] { keepInTouch(m_stop.get_token()); });
}

Client::~Client() {
    leave();
}

QVariant Client::askHub(const QString& method, QVariantList arguments, const Progress& progress) const {
    const net::Response response = net::fetch({.url = m_hub.url,
                                               .method = net::Request::Method::Post,
                                               .xml = xmlOf(MethodCall{"samp.hub." + method, std::move(arguments)}),
                                               .mayRepeat = false,
                                               .patience = m_patience.load(),
                                               .mayUseProxy = false},
                                              Progress(progress.stopToken()));
    MethodResult result;
    try {
        result = readResult(response.body);
    } catch (const Error& error) {
        fail("the SAMP hub's answer cannot be read: {}", error.what());
    }
    if (!result.fault.isEmpty()) {
        // A hub may quote the key that it refuses.
        throw Fault("the SAMP hub refuses: " + asOneLine(m_key.isEmpty() ? result.fault : result.fault.remove(m_key)));
    }
    return result.value;
}

void Client::leave() {
    std::call_once(m_leaving, [this] {
        {
            const std::scoped_lock lock(m_anchor->mutex);
            m_anchor->client = nullptr;
        }
        {
            std::unique_lock lock(m_mutex);
            for (const std::string& messageId : std::exchange(m_unanswered, {})) {
                m_replies.emplace_back(messageId, "Milliard has disconnected");
            }
            m_changed.notify_all();
            // The keeper sends them all: of one that is cut off, nobody could tell whether it has arrived.
            m_changed.wait_for(lock, patienceAtLeaving,
                               [this] { return m_replies.empty() || !m_ending.empty() || !m_keeper.joinable(); });
            m_ending = m_ending.empty() ? "Milliard has disconnected from the SAMP hub" : m_ending;
        }
        m_changed.notify_all();
        m_stop.request_stop();
        m_keeper = {};
        // Astropy's hub drops a reply whose sender has left before it is passed on.
        std::this_thread::sleep_until(m_lastReply + 200ms);
        m_patience = patienceAtLeaving;
        try {
            askHub("unregister", {m_key}, {});
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): a hub that cannot be told needs no telling
        }
        m_callback.reset();
    });
}

bool Client::isRegistered() const {
    const std::scoped_lock lock(m_mutex);
    return m_ending.empty();
}

void Client::requireRegistered() const {
    if (const std::scoped_lock lock(m_mutex); !m_ending.empty()) {
        throw Error(m_ending);
    }
}

std::vector<Peer> Client::peers() const {
    const std::scoped_lock lock(m_mutex);
    return m_ending.empty() ? m_peers : std::vector<Peer>();
}

void Client::notifyAll(const Message& message, const Progress& progress) {
    askHub("notifyAll", {m_key, mapOf(message)}, progress);
}

void Client::call(const std::vector<Call>& calls, std::chrono::milliseconds patience,
                  const std::function<void(std::size_t, const Response&)>& onResponse, const Progress& progress) {
    std::map<std::size_t, std::string> open;
    std::vector<std::string> tags;
    const QScopeGuard forgetting([&] {
        const std::scoped_lock lock(m_mutex);
        std::ranges::for_each(tags, [this](const std::string& tag) { m_responses.erase(tag); });
    });
    for (std::size_t place = 0; place < calls.size(); ++place) {
        {
            const std::scoped_lock lock(m_mutex);
            m_responses[tags.emplace_back(fmt::format("call-{}", ++m_calls))];
        }
        try {
            askHub("call",
                   {m_key, QString::fromStdString(calls[place].to.id), QString::fromStdString(tags[place]),
                    mapOf(calls[place].message)},
                   progress);
            open[place] = tags[place];
        } catch (const Fault& fault) {
            onResponse(place, {Failed, fmt::format("cannot be reached, and {}", fault.what())});
        }
    }

    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!open.empty()) {
        std::optional<Response> response;
        auto answered = open.begin();
        std::unique_lock lock(m_mutex);
        m_changed.wait_until(lock, progress.stopToken(), deadline, [&] {
            answered = std::ranges::find_if(open, [&](const auto& entry) {
                return (response = responseTo(entry.second, calls[entry.first].to)).has_value();
            });
            return response || !m_ending.empty();
        });
        progress.throwIfCancelled();
        if (!response && !m_ending.empty()) {
            throw Error(m_ending);
        }
        lock.unlock();
        const std::size_t place = response ? answered->first : open.begin()->first;
        open.erase(place);
        onResponse(place, response.value_or(
                              Response{Unanswered, fmt::format("has not answered in {:.3g} s",
                                                               std::chrono::duration<double>(patience).count())}));
    }
}

std::optional<Client::Response> Client::responseTo(const std::string& tag, const Peer& peer) const {
    const std::optional<Response>& response = m_responses.at(tag);
    return !response && std::ranges::count(m_peers, peer.id, &Peer::id) == 0
               ? Response{Failed, "has left without answering"}
               : response;
}

void Client::reply(const std::string& messageId, const std::string& error) {
    const std::scoped_lock lock(m_mutex);
    if (m_unanswered.erase(messageId) > 0) {
        m_replies.emplace_back(messageId, error);
        m_changed.notify_all();
    }
}

void Client::take(const MethodCall& call) {
    const QVariantList& arguments = call.arguments;
    if (arguments.value(0) != m_key) {
        fail("the private key is wrong");
    }
    const auto textAt = [&](int place) { return arguments[place].toString().toStdString(); };
    if (call.method == "samp.client.receiveNotification" && arguments.size() == 3) {
        takeMessage(textAt(1), "", messageIn(arguments[2]));
    } else if (call.method == "samp.client.receiveCall" && arguments.size() == 4) {
        takeMessage(textAt(1), textAt(2), messageIn(arguments[3]));
    } else if (call.method == "samp.client.receiveResponse" && arguments.size() == 4) {
        const std::scoped_lock lock(m_mutex);
        if (const auto awaited = m_responses.find(textAt(2)); awaited != m_responses.end()) {
            awaited->second = responseIn(arguments[3]);
            m_changed.notify_all();
        }
    } else {
        fail("there is no method {} of {} arguments", asOneLine(call.method), arguments.size());
    }
}

void Client::takeMessage(const std::string& sender, const std::string& messageId, const Message& message) {
    if (!messageId.empty()) {
        const std::scoped_lock lock(m_mutex);
        m_unanswered.insert(messageId);
    }
    if (message.mtype.starts_with("samp.")) {
        // Any client can send what looks like the hub's event.
        if (sender == m_hubId) {
            takeEvent(message);
        }
        reply(messageId, "");
        return;
    }
    m_listener.onMessage(nameOf(sender), message, [anchor = m_anchor, messageId](const std::string& error) {
        if (const std::scoped_lock lock(anchor->mutex); anchor->client != nullptr) {
            anchor->client->reply(messageId, error);
        }
    });
}

std::string Client::nameOf(const std::string& id) const {
    const std::vector<Peer> known = peers();
    if (const auto peer = std::ranges::find(known, id, &Peer::id); peer != known.end() && peer->name != id) {
        return peer->name;
    }
    // A script's message may come before the news of its name, and the script may be gone by now.
    try {
        return nameIn(askHub("getMetadata", {m_key, QString::fromStdString(id)}, Progress(m_stop.get_token())), id);
    } catch (const std::exception&) {
        return id;
    }
}

void Client::takeEvent(const Message& event) {
    if (event.mtype == "samp.hub.event.shutdown") {
        end("the SAMP hub has shut down");
    } else if (event.mtype == "samp.hub.disconnect") {
        const std::string reason = asOneLine(event.parameters["reason"]);
        end("the SAMP hub has disconnected Milliard" + (reason.empty() ? "" : ": " + reason));
    } else {
        const std::scoped_lock lock(m_mutex);
        if (event.mtype == "samp.hub.event.unregister") {
            m_departed.insert(event.parameters["id"].toString().toStdString());
        }
        // Events may overtake each other, so the hub is asked how things stand.
        m_arePeersStale = true;
        m_changed.notify_all();
    }
}

void Client::keepInTouch(const std::stop_token& stop) {
    const Progress progress(stop);
    try {
        while (true) {
            std::unique_lock lock(m_mutex);
            const bool hasWork = m_changed.wait_for(
                lock, stop, heartbeat, [this] { return m_arePeersStale || !m_replies.empty() || !m_ending.empty(); });
            if (!m_ending.empty() || stop.stop_requested()) {
                break;
            }
            const bool arePeersStale = std::exchange(m_arePeersStale, false);
            lock.unlock();
            sendReplies(progress);
            if (arePeersStale) {
                listPeers(progress);
            } else if (!hasWork) {
                askHub("getRegisteredClients", {m_key}, progress);
            }
        }
    } catch (const Cancelled&) {
        return;
    } catch (const Fault&) {
        end("the SAMP hub no longer knows Milliard, as after a restart");
    } catch (const Error& error) {
        end(fmt::format("the SAMP hub is lost: {}", error.what()));
    }
    if (!stop.stop_requested()) {
        // A hub that was only asleep would go on sending.
        m_callback.reset();
    }
}

void Client::sendReplies(const Progress& progress) {
    while (true) {
        std::unique_lock lock(m_mutex);
        if (m_replies.empty()) {
            return;
        }
        const auto [messageId, error] = m_replies.front();
        lock.unlock();
        const QVariantMap response = error.empty()
                                         ? QVariantMap{{"samp.status", "samp.ok"}, {"samp.result", QVariantMap()}}
                                         : QVariantMap{{"samp.status", "samp.error"},
                                                       {"samp.error", QVariantMap{{"samp.errortxt", inAscii(error)}}}};
        try {
            askHub("reply", {m_key, QString::fromStdString(messageId), response}, progress);
        } catch (const Fault&) { // NOLINT(bugprone-empty-catch): the caller has left
        }
        m_lastReply = std::chrono::steady_clock::now();
        lock.lock();
        m_replies.erase(m_replies.begin());
        m_changed.notify_all();
    }
}

void Client::listPeers(const Progress& progress) {
    std::vector<Peer> listed;
    for (const QVariant& id : askHub("getRegisteredClients", {m_key}, progress).toList()) {
        Peer peer{id.toString().toStdString()};
        if (peer.id == m_hubId) {
            continue;
        }
        try {
            peer.name = nameIn(askHub("getMetadata", {m_key, id}, progress), peer.id);
            for (const QString& type : askHub("getSubscriptions", {m_key, id}, progress).toMap().keys()) {
                peer.subscriptions.push_back(type.toStdString());
            }
            listed.push_back(std::move(peer));
        } catch (const Fault&) { // NOLINT(bugprone-empty-catch): it has just left
        }
    }
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(listed, [this](const Peer& peer) { return m_departed.contains(peer.id); });
        m_peers = std::move(listed);
    }
    m_changed.notify_all();
    m_listener.onChange();
}

void Client::end(const std::string& reason) {
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_ending.empty()) {
            return;
        }
        m_ending = reason;
    }
    m_changed.notify_all();
    m_listener.onTrouble(reason);
    m_listener.onChange();
}

} // namespace milliard::samp
