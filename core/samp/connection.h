#pragma once

#include "core/samp/inbox.h"
#include "core/samp/peer.h"
#include "core/scan/progress.h"

#include <memory>
#include <mutex>

namespace milliard::samp {

class Client;

/// The way to whichever hub is running, and what has come from it. For any thread. What takes a Progress blocks, and
/// throws Error and Cancelled.
class Connection {
public:
    ~Connection();

    /// It is told when something has changed or arrived, and of any trouble that the user should hear of. It is
    /// called on any thread, and must return at once.
    using Watcher = std::function<void(const std::string& trouble)>;
    void watch(Watcher watcher);
    void tell(const std::string& trouble = {});

    /// Registers, unless it is registered.
    std::shared_ptr<Client> connect(const Progress& progress);
    /// Blocks for a moment.
    void disconnect();
    /// Null unless it is connected.
    std::shared_ptr<Client> client() const;

    bool isConnected() const;
    std::vector<Peer> peers() const;

    /// The oldest, unless a script is waiting for it.
    std::optional<Arrival> take() { return m_inbox.take(); }
    /// The oldest of a kind, or nothing at the deadline. It connects if need be.
    std::optional<Arrival> await(Arrival::Kind kind, std::chrono::steady_clock::time_point deadline,
                                 const Progress& progress);

private:
    std::timed_mutex m_connecting;
    mutable std::mutex m_mutex;
    std::shared_ptr<Client> m_client;
    Watcher m_watcher;
    Inbox m_inbox;
};

} // namespace milliard::samp
