#pragma once

#include "core/samp/callback.h"
#include "core/samp/lock_file.h"
#include "core/samp/peer.h"

#include <condition_variable>
#include <map>
#include <set>
#include <thread>

namespace milliard::samp {

struct Message {
    std::string mtype;
    QVariantMap parameters;
};

/// One registration with a hub, by the Standard Profile of SAMP 1.3. For any thread. What takes a Progress blocks, and
/// throws Error and Cancelled.
class Client {
public:
    /// Tells a sender who waits of an error, or with none of success. It returns at once, and may outlive the client.
    using Reply = std::function<void(const std::string& error)>;

    /// They are called on the client's own threads.
    struct Listener {
        std::function<void(const std::string& senderName, const Message&, const Reply&)> onMessage;
        /// The peers have changed, or the registration has ended.
        std::function<void()> onChange;
        std::function<void(const std::string&)> onTrouble;
    };

    struct Call {
        Peer to;
        Message message;
    };

    struct Response {
        enum class Status : std::uint8_t { Failed, Unanswered, Taken };

        Status status = Status::Failed;
        /// Why it failed, or a warning. It follows the peer's name.
        std::string remark;
    };

    /// `mtypes` are subscribed to besides the hub's events and the ping, which the client sees to.
    Client(const std::vector<std::string_view>& mtypes, Listener listener, const Progress& progress);
    ~Client();

    /// Unregisters, with little patience, and ends all waiting.
    void leave();
    bool isRegistered() const;
    /// Throws the reason why it is not.
    void requireRegistered() const;
    std::vector<Peer> peers() const;

    void notifyAll(const Message& message, const Progress& progress);
    /// `onResponse` gets each call's place and response as that comes, or when `patience` is spent.
    void call(const std::vector<Call>& calls, std::chrono::milliseconds patience,
              const std::function<void(std::size_t, const Response&)>& onResponse, const Progress& progress);

private:
    /// What the hub has refused, as opposed to a failure to reach it.
    class Fault : public Error {
    public:
        using Error::Error;
    };

    /// Lets a Reply find the client for as long as there is one.
    struct Anchor {
        std::mutex mutex;
        Client* client = nullptr;
    };

    void reply(const std::string& messageId, const std::string& error);
    QVariant askHub(const QString& method, QVariantList arguments, const Progress& progress) const;
    void take(const MethodCall& call);
    void takeMessage(const std::string& sender, const std::string& messageId, const Message& message);
    std::string nameOf(const std::string& id) const;
    void takeEvent(const Message& event);
    /// With the mutex held.
    std::optional<Response> responseTo(const std::string& tag, const Peer& peer) const;

    void keepInTouch(const std::stop_token& stop);
    void sendReplies(const Progress& progress);
    void listPeers(const Progress& progress);
    void end(const std::string& reason);

    const Listener m_listener;
    const HubAddress m_hub;
    std::atomic<std::chrono::milliseconds> m_patience;
    QString m_key;
    std::string m_hubId;
    /// For the keeper, and for leave() after it.
    std::chrono::steady_clock::time_point m_lastReply;

    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    /// Why the registration has ended; empty while it lasts.
    std::string m_ending;
    std::vector<Peer> m_peers;
    bool m_arePeersStale = false;
    /// A hub may still list a client after telling that it has left.
    std::set<std::string> m_departed;
    std::uint64_t m_calls = 0;
    /// By their tags, for the calls that somebody waits for.
    std::map<std::string, std::optional<Response>> m_responses;
    std::set<std::string> m_unanswered;
    std::vector<std::pair<std::string, std::string>> m_replies;

    std::shared_ptr<Anchor> m_anchor = std::make_shared<Anchor>();
    std::stop_source m_stop;
    std::once_flag m_leaving;
    std::optional<Callback> m_callback;
    std::jthread m_keeper;
};

} // namespace milliard::samp
