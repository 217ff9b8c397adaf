#pragma once

#include "widgets/session/session.h"

#include <QTimer>

namespace milliard {

/// The latest answers to queries that were asked together.
struct Answers {
    /// In the order of the queries. Empty after a failure.
    std::vector<Answer> each;
    std::string error;
    bool isExact = true;
    /// Other queries have been asked since.
    bool isSuperseded = false;
    double progress = 1;
    /// The least share of the table that any of them stands on.
    double share = 1;
    double seconds = 0;
};

/// Asks the engine on a widget's behalf, and brings the answers to the GUI thread. New queries replace the old ones,
/// but only once those have answered something: otherwise a steady drag would starve the screen.
class Asker : public QObject {
public:
    using Receiver = std::function<void(const Answers&)>;

    Asker(Session& session, QString label);
    ~Asker() override;

    /// `receive` is called later, never from within, whenever every query has a result or one has failed.
    /// Those that want estimates are provisional while the document is.
    /// Asking again with the same queries and the same `context` does nothing, and returns false.
    bool ask(std::vector<Query> queries, Receiver receive, const Digest& context = {});

    /// Cancels, and forgets what was asked.
    void stop();

private:
    struct Wish {
        Digest key;
        std::vector<Query> queries;
        Receiver receive;
    };
    struct Mailbox;
    struct Running;

    void startWaiting();
    void collect();

    Session& m_session;
    QString m_label;
    std::optional<Digest> m_latest;
    std::optional<Wish> m_waiting;
    std::unique_ptr<Running> m_running;
    QTimer m_patience;
};

} // namespace milliard
