#pragma once

#include "widgets/scripting/script_runner.h"
#include "widgets/views/view_area.h"

namespace milliard {

namespace samp {
class Connection;
struct Desk;
} // namespace samp

/// Brings what other programs send into the session, and tells them of its selections and picks. Each way has one
/// message under way at a time, in the background.
class SampRelay : public QObject {
    Q_OBJECT

public:
    SampRelay(ScriptRunner& runner, ViewArea& views);
    ~SampRelay() override;

    samp::Connection& connection() const;

    bool announces() const { return m_announces; }
    void setAnnouncing(bool announces);

    /// Where a sky view looks now; nothing for any other view.
    std::optional<Pose> poseOf(const ViewSettings& view) const;

signals:
    /// Milliard or another program has joined the hub or left it.
    void peersChanged();

private:
    using Pick = std::optional<std::pair<TableId, std::int64_t>>;

    Pick currentPick() const;
    void catchUp();
    void takeNext();
    void announceNext();
    void start(bool& isBusy, const QString& label, Tasks::Work work);
    samp::Desk deskFor(const std::string& sender);
    void pointAt(SkyPosition position, const std::string& sender);

    Session& m_session;
    ViewArea& m_views;
    std::shared_ptr<samp::Bridge> m_bridge;
    bool m_announces = true;
    bool m_isTaking = false;
    bool m_isAnnouncing = false;
    /// The last that the others need not hear of.
    Pick m_knownPick;
    Tasks m_tasks{m_session};
};

} // namespace milliard
