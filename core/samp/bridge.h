#pragma once

#include "core/document/document.h"
#include "core/remote/temporary_file.h"
#include "core/samp/connection.h"
#include "core/samp/share.h"
#include "core/scan/executor.h"

#include <list>

namespace milliard::samp {

/// How a message was taken, unless all have refused it.
struct Delivery {
    std::vector<std::string> takers;
    /// What others have failed with, and warnings.
    std::vector<std::string> remarks;
};

/// What an arrival acts through, on the document's thread. They may throw Error.
struct Desk {
    Document& document;
    /// Runs the command that adds a table.
    std::function<void(const Command&)> open;
    /// Learns of a selection that has been set.
    std::function<void(TableId, const std::string&)> show;
    std::function<void(TableId, std::int64_t row)> pick;
    /// In ICRS.
    std::function<void(SkyPosition)> point;
    std::function<void(const std::string&)> inform;
    std::function<void(const std::string&)> warn;
    /// For the table or the selection, in place of one after the sender.
    std::string name;
    /// What only repeats our last selection or position is passed over, and so is a first selection of no rows.
    bool wantsOnlyNews = false;
};

/// Ties a workspace's tables to those of other programs. For any thread. What takes a Progress blocks, and throws Error
/// and Cancelled.
class Bridge {
public:
    Bridge(Engine& engine, const Executor& executor) : m_engine(engine), m_executor(executor) {}

    Connection& connection() { return m_connection; }

    // sending.cpp. These connect if need be, and wait for the answers. `to` is a program's name or id, or empty for
    // all.

    /// The rows of a selection, or without one all that the filter keeps.
    Delivery sendTable(const TableState& table, const std::string& selection, const std::string& to,
                       const Progress& progress);
    Delivery sendSelection(const TableState& table, const std::string& selection, const std::string& to,
                           const Progress& progress);
    Delivery sendRow(const TableState& table, std::int64_t row, const std::string& to, const Progress& progress);
    Delivery sendPosition(SkyPosition position, const std::string& to, const Progress& progress);

    // These keep the others up with the user, and wait for none of them. An empty `selection` holds no rows.

    bool hasNewsOf(const TableState& table, const std::string& selection) const;
    void announceSelection(const TableState& table, const std::string& selection, const Progress& progress);
    /// With its position, if the table has any.
    void announceRow(const TableState& table, std::int64_t row, const Progress& progress);

    /// receiving.cpp. Does the part that blocks, and returns the rest, which is for the document's thread. Nothing if
    /// it is about a table that is not here. Either part answers the sender, also when it throws.
    std::function<void()> receive(const Arrival& arrival, const Workspace& workspace, const Desk& desk,
                                  const Progress& progress);

private:
    /// A share, and what the others are known to have of it.
    struct Tie {
        Share share;
        /// Some program has it, as far as we know.
        bool isHeld = true;
        /// Of the selection's definition.
        Digest selection;
        /// Of the places that we have sent, until others come back.
        std::optional<Digest> sentPlaces;
    };

    // bridge.cpp
    static Expression conditionOf(const TableState& table, const std::string& selection);
    /// It changes whenever the selection's rows may. Unlike a query's key, it costs the same for a long list of rows.
    static Digest definitionOf(const TableState& table, const std::string& selection);
    std::vector<Share> sharesOf(const TableState& table) const;
    /// Under the name that the same rows have already, or else under its own or a new one.
    Share tied(Share share);
    void changeTie(const Share& share, const std::function<void(Tie&)>& change);
    void markAsHeld(const Share& share);
    /// Returns the shares that it is news for.
    std::vector<Share> markAsKnown(const TableState& table, const std::string& selection);
    void noteSent(const Share& share, std::span<const std::int64_t> places);
    bool isEcho(const Share& share, std::span<const std::int64_t> places);
    void noteSent(SkyPosition position);
    bool isEcho(SkyPosition position);

    // sending.cpp
    std::vector<Share> sharesToAddress(const TableState& table);
    std::string written(const RowSource& rows, std::string_view type, const Progress& progress);

    // receiving.cpp
    std::optional<Share> shareMeant(const Arrival& arrival, const Workspace& workspace);
    std::function<void()> prepare(const Arrival& arrival, const Workspace& workspace, const Desk& desk,
                                  const Progress& progress);
    std::function<void()> prepareTable(const Arrival& arrival, const Desk& desk, const Progress& progress);
    std::function<void()> prepareSelection(const Arrival& arrival, const Share& share, const TableState& table,
                                           const Desk& desk);

    Engine& m_engine;
    const Executor& m_executor;
    mutable std::mutex m_mutex;
    /// The latest first.
    std::list<Tie> m_ties;
    std::optional<SkyPosition> m_sentPosition;
    /// The latest tables that were sent. A program may answer first, and read afterwards.
    std::list<remote::TemporaryFile> m_files;
    Connection m_connection;
};

} // namespace milliard::samp
