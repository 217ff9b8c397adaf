#include "core/samp/connection.h"

#include "core/samp/client.h"

namespace milliard::samp {

Connection::~Connection() {
    disconnect();
}

void Connection::watch(Watcher watcher) {
    const std::scoped_lock lock(m_mutex);
    m_watcher = std::move(watcher);
}

void Connection::tell(const std::string& trouble) {
    const std::scoped_lock lock(m_mutex);
    if (m_watcher) {
        m_watcher(trouble);
    }
}

std::shared_ptr<Client> Connection::connect(const Progress& progress) {
    std::unique_lock connecting(m_connecting, std::defer_lock);
    while (!connecting.try_lock_for(std::chrono::milliseconds(50))) {
        progress.throwIfCancelled();
    }
    if (std::shared_ptr<Client> present = client()) {
        return present;
    }
    disconnect();

    const std::vector types{mtype::votable, mtype::fitsTable, mtype::rowList, mtype::row, mtype::position};
    const auto onMessage = [this](const std::string& sender, const Message& message, const Client::Reply& reply) {
        try {
            Arrival arrival = Arrival::of(message);
            arrival.sender = sender;
            arrival.answer = reply;
            m_inbox.put(std::move(arrival));
            tell();
        } catch (const Error& error) {
            reply(error.what());
            tell(fmt::format("a message from {} was refused: {}", sender, error.what()));
        }
    };
    auto made = std::make_shared<Client>(
        types, Client::Listener{onMessage, [this] { tell(); }, std::bind_front(&Connection::tell, this)}, progress);
    {
        const std::scoped_lock lock(m_mutex);
        m_client = made;
    }
    tell();
    return made;
}

void Connection::disconnect() {
    std::unique_lock lock(m_mutex);
    const std::shared_ptr<Client> former = std::exchange(m_client, nullptr);
    lock.unlock();
    if (former) {
        tell();
        former->leave();
    }
}

std::optional<Arrival> Connection::await(Arrival::Kind kind, std::chrono::steady_clock::time_point deadline,
                                         const Progress& progress) {
    const std::shared_ptr<Client> joined = connect(progress);
    std::optional<Arrival> arrival =
        m_inbox.await(kind, deadline, progress.stopToken(), [&] { return !joined->isRegistered(); });
    // Others may have been waiting behind it.
    tell();
    if (!arrival) {
        progress.throwIfCancelled();
        joined->requireRegistered();
    }
    return arrival;
}

std::shared_ptr<Client> Connection::client() const {
    const std::scoped_lock lock(m_mutex);
    return m_client && m_client->isRegistered() ? m_client : nullptr;
}

bool Connection::isConnected() const {
    const std::scoped_lock lock(m_mutex);
    return m_client && m_client->isRegistered();
}

std::vector<Peer> Connection::peers() const {
    const std::scoped_lock lock(m_mutex);
    return m_client ? m_client->peers() : std::vector<Peer>();
}

} // namespace milliard::samp
