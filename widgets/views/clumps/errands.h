#pragma once

#include "widgets/session/tasks.h"

namespace milliard {

/// Tasks that can be dropped without a word, once a newer wish has overtaken them.
class Errands {
public:
    explicit Errands(Session& session) : m_tasks(session) {}

    void start(const QString& label, Tasks::Work work);
    /// Their sequels will not run.
    void dropAll() { std::exchange(m_wanted, {}).request_stop(); }

private:
    std::stop_source m_wanted;
    Tasks m_tasks;
};

} // namespace milliard
