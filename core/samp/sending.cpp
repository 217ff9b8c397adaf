#include "core/base/text.h"
#include "core/engine/queried_rows.h"
#include "core/formats/fits/fits.h"
#include "core/formats/votable/votable.h"
#include "core/net/http.h"
#include "core/samp/bridge.h"
#include "core/samp/client.h"
#include "core/samp/file_url.h"
#include "core/samp/positions.h"

#include <QLocale>
#include <fmt/ranges.h>

namespace milliard::samp {
namespace {

using Status = Client::Response::Status;

std::chrono::milliseconds patienceFor(std::int64_t rows) {
    constexpr std::int64_t rowsPerSecond = 25'000;
    return std::min<std::chrono::milliseconds>(std::chrono::seconds(20 + rows / rowsPerSecond), net::usualPatience());
}

std::vector<Peer> addressees(const Client& client, const std::string& to, const std::function<bool(const Peer&)>& takes,
                             std::string_view what) {
    std::vector<Peer> peers = client.peers();
    if (!to.empty()) {
        std::vector<std::string> names(peers.size());
        std::ranges::transform(peers, names.begin(), &Peer::name);
        const bool isId = std::ranges::count(peers, to, &Peer::id) > 0;
        std::erase_if(peers,
                      [&](const Peer& peer) { return isId ? peer.id != to : !equalIgnoringCase(peer.name, to); });
        if (peers.empty()) {
            fail("no program named '{}' is connected to the SAMP hub{}{}", shortened(to),
                 names.empty() ? "" : ", only ", fmt::join(names, ", "));
        }
    }
    std::erase_if(peers, std::not_fn(takes));
    if (peers.empty()) {
        fail("{} takes {}", to.empty() ? "no program that is connected to the SAMP hub" : "no program named " + to,
             what);
    }
    return peers;
}

/// `onSuccess` gets the place of each call that is taken, while others are still awaited.
Delivery deliver(Client& client, const std::vector<Client::Call>& calls, std::int64_t rows, const Progress& progress,
                 const std::function<void(std::size_t)>& onSuccess) {
    // A program that holds one of a table's shares fails with all the others.
    std::map<std::string, Client::Response> responses;
    client.call(
        calls, patienceFor(rows),
        [&](std::size_t place, const Client::Response& response) {
            if (Client::Response& best = responses[calls[place].to.id]; best.status <= response.status) {
                best = response;
            }
            if (response.status == Status::Taken) {
                onSuccess(place);
            }
        },
        progress);
    Delivery delivery;
    for (const Client::Call& call : calls) {
        if (const auto entry = responses.extract(call.to.id)) {
            // Aladin may load a table and never say so.
            if (entry.mapped().status != Status::Failed) {
                delivery.takers.push_back(call.to.name);
            }
            if (!entry.mapped().remark.empty()) {
                delivery.remarks.push_back(call.to.name + " " + entry.mapped().remark);
            }
        }
    }
    if (delivery.takers.empty()) {
        fail("nothing was taken: {}", fmt::join(delivery.remarks, "; "));
    }
    return delivery;
}

/// `onSuccess` gets the place of each message that is taken.
Delivery deliverToEach(Client& client, const std::vector<Message>& messages, const std::string& to,
                       std::string_view what, const Progress& progress,
                       const std::function<void(std::size_t)>& onSuccess) {
    std::vector<Client::Call> calls;
    const auto takes = [&](const Peer& peer) { return peer.takes(messages[0].mtype); };
    for (const Peer& peer : addressees(client, to, takes, what)) {
        for (const Message& message : messages) {
            calls.push_back({peer, message});
        }
    }
    return deliver(client, calls, messages[0].parameters["row-list"].toList().size(), progress,
                   [&](std::size_t place) { onSuccess(place % messages.size()); });
}

bool isTakenByAny(const std::shared_ptr<Client>& client, std::string_view type) {
    return client && std::ranges::any_of(client->peers(), [type](const Peer& peer) { return peer.takes(type); });
}

Message about(const Share& share, std::string_view type, QVariantMap parameters) {
    // Aladin knows a table that came without an id by its URL.
    parameters["table-id"] = QString::fromStdString(share.id.empty() ? share.url : share.id);
    const std::string& url = share.url.empty() && !share.copies.empty() ? share.copies.back() : share.url;
    if (!url.empty() && !parameters.contains("url")) {
        parameters["url"] = QString::fromStdString(url);
    }
    return {std::string(type), parameters};
}

Message rowListMessage(const Share& share, std::span<const std::int64_t> places) {
    QVariantList list(std::ssize(places));
    std::ranges::transform(places, list.begin(), [](std::int64_t place) { return QString::number(place); });
    return about(share, mtype::rowList, {{"row-list", list}});
}

Message rowMessage(const Share& share, std::int64_t place) {
    return about(share, mtype::row, {{"row", QString::number(place)}});
}

Message positionMessage(SkyPosition position) {
    const auto text = [](double degrees) { return QString::number(degrees, 'f', QLocale::FloatingPointShortest); };
    const double ra = position.longitude - 360 * std::floor(position.longitude / 360);
    return {std::string(mtype::position), {{"ra", text(ra)}, {"dec", text(position.latitude)}}};
}

} // namespace

std::vector<Share> Bridge::sharesToAddress(const TableState& table) {
    if (std::vector<Share> shares = sharesOf(table); !shares.empty()) {
        return shares;
    }
    // Another program may have opened the same file.
    const std::optional<std::filesystem::path> file = plainFileOf(table);
    if (!file) {
        fail("no other program has the table {}; send it first", table.title);
    }
    return {tied(Share(table, {}, urlOfFile(*file)))};
}

std::string Bridge::written(const RowSource& rows, std::string_view type, const Progress& progress) {
    constexpr std::size_t mostKept = 8;
    std::list<remote::TemporaryFile> file(1);
    file.front().write(*(type == mtype::votable ? votable::makeWriter() : fits::makeWriter()), rows, m_executor,
                       progress);
    std::string url = urlOfFile(file.front().path());
    const std::scoped_lock lock(m_mutex);
    m_files.splice(m_files.begin(), file);
    if (m_files.size() > mostKept) {
        file.splice(file.end(), m_files, std::prev(m_files.end()));
    }
    return url;
}

Delivery Bridge::sendTable(const TableState& table, const std::string& selection, const std::string& to,
                           const Progress& progress) {
    const std::optional<Expression> where = table.whereIn(selection);
    const std::shared_ptr<Client> client = m_connection.connect(progress);
    const std::vector<Peer> peers = addressees(*client, to, &Peer::takesTables, "tables");
    const Share share = tied(Share::ofRows(m_engine, table, where, progress.part(0, 0.1)));

    const QueriedRows rows(m_engine, table.table, table.scope(), {table.columns(), where}, progress.part(0.1, 0.1));
    const QString name = inAscii(selection.empty() ? table.title : table.title + " " + selection);
    std::map<std::string_view, std::string> urls;
    std::vector<Client::Call> calls;
    for (const Peer& peer : peers) {
        // Only a VOTable has room for all labels.
        const std::string_view type = peer.takes(mtype::votable) ? mtype::votable : mtype::fitsTable;
        if (!urls.contains(type)) {
            urls[type] = written(rows, type, progress.part(0.1, 0.9));
        }
        calls.push_back({peer, about(share, type, {{"url", QString::fromStdString(urls[type])}, {"name", name}})});
    }
    // The newcomer has no selection yet, and needs none that holds all its rows.
    const auto startAfresh = [definition = definitionOf(table, selection)](Tie& tie) {
        tie = {.share = tie.share, .selection = definition};
    };
    changeTie(share, [&](Tie& tie) {
        for (const auto& [type, url] : urls) {
            tie.share.copies.push_back(url);
        }
        startAfresh(tie);
    });
    return deliver(*client, calls, share.size(), progress, [&](std::size_t) {
        // It has missed whatever was announced while it loaded.
        changeTie(share, startAfresh);
        m_connection.tell();
    });
}

Delivery Bridge::sendSelection(const TableState& table, const std::string& selection, const std::string& to,
                               const Progress& progress) {
    const std::vector<Share> shares = sharesToAddress(table);
    const std::shared_ptr<Client> client = m_connection.connect(progress);
    std::vector<Message> messages;
    for (const Share& share : shares) {
        const std::vector<std::int64_t> places =
            share.placesWhere(m_engine, table.table, conditionOf(table, selection), progress.part(0, 0.5));
        messages.push_back(rowListMessage(share, places));
        noteSent(share, places);
    }
    return deliverToEach(*client, messages, to, "selections", progress, [&](std::size_t place) {
        if (sharesOf(table).empty()) {
            markAsHeld(shares[place]);
            markAsKnown(table, selection);
        }
    });
}

Delivery Bridge::sendRow(const TableState& table, std::int64_t row, const std::string& to, const Progress& progress) {
    std::vector<Share> shares = sharesToAddress(table);
    std::erase_if(shares, [row](const Share& share) { return !share.placeOf(row); });
    if (shares.empty()) {
        fail("row {} of {} was not among those that were sent", row, table.title);
    }
    std::vector<Message> messages(shares.size());
    std::ranges::transform(shares, messages.begin(),
                           [row](const Share& share) { return rowMessage(share, *share.placeOf(row)); });
    return deliverToEach(*m_connection.connect(progress), messages, to, "picked rows", progress,
                         [&](std::size_t place) { markAsHeld(shares[place]); });
}

Delivery Bridge::sendPosition(SkyPosition position, const std::string& to, const Progress& progress) {
    noteSent(position);
    return deliverToEach(*m_connection.connect(progress), {positionMessage(position)}, to, "positions", progress,
                         [](std::size_t) {});
}

void Bridge::announceSelection(const TableState& table, const std::string& selection, const Progress& progress) {
    // First, so that one which cannot be sent is not tried again.
    const std::vector<Share> behind = markAsKnown(table, selection);
    const std::shared_ptr<Client> client = m_connection.client();
    if (!isTakenByAny(client, mtype::rowList)) {
        return;
    }
    for (const Share& share : behind) {
        const std::vector<std::int64_t> places =
            share.placesWhere(m_engine, table.table, conditionOf(table, selection), progress.part(0, 0.5));
        noteSent(share, places);
        client->notifyAll(rowListMessage(share, places), progress);
    }
}

void Bridge::announceRow(const TableState& table, std::int64_t row, const Progress& progress) {
    const std::shared_ptr<Client> client = m_connection.client();
    if (!client) {
        return;
    }
    for (const Share& share : sharesOf(table)) {
        if (const std::optional<std::int64_t> place = share.placeOf(row)) {
            client->notifyAll(rowMessage(share, *place), progress);
        }
    }
    if (const std::optional<SkyPosition> position = positionOfRow(m_engine, table, row, progress)) {
        noteSent(*position);
        client->notifyAll(positionMessage(*position), progress);
    }
}

} // namespace milliard::samp
