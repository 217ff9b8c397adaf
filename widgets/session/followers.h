#pragma once

#include "widgets/session/session.h"

#include <QElapsedTimer>
#include <QTimer>

namespace milliard {

/// Keeps tables up with their growing files. New rows are shown as fast as the views can take them, and never under a
/// gesture.
class Followers : public QObject {
    Q_OBJECT

public:
    explicit Followers(Session& session);
    ~Followers() override;

    bool follows(TableId table) const { return m_followers.contains(table); }
    /// Throws Error.
    void start(const TableState& table);
    /// The table keeps the rows that it has.
    void stop(TableId table);

signals:
    void changed();

private:
    struct Follower;

    void showNews();

    Session& m_session;
    std::map<TableId, std::unique_ptr<Follower>> m_followers;
    QTimer m_tick;
    QElapsedTimer m_sinceShown;
};

} // namespace milliard
