#pragma once

#include "widgets/session/session.h"

#include <list>

namespace milliard {

class BackgroundJob;

/// Runs blocking work, such as opening and exporting, away from the GUI thread. Failures go to the session.
class Tasks : public QObject {
public:
    /// What to do with the result, back on the GUI thread.
    using Sequel = std::function<void()>;
    using Work = std::function<Sequel(const Progress&)>;

    explicit Tasks(Session& session);
    /// Cancels what is running, and waits for it.
    ~Tasks() override;

    void start(const QString& label, Work work);
    /// Cancels what is running without a word. No sequel of it will run.
    void dropAll();

private:
    Session& m_session;
    std::list<BackgroundJob> m_tasks;
};

} // namespace milliard
