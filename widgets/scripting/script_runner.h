#pragma once

#include "core/remote/federation/step.h"
#include "core/script/interpreter.h"
#include "widgets/session/tasks.h"

namespace milliard {

/// Carries out lines of the command language for a session, with their long work in the background.
class ScriptRunner : public QObject {
    Q_OBJECT

public:
    /// Gets the reason why the lines stopped, or nothing.
    using Ending = std::function<void(const std::string& error)>;

    ScriptRunner(Session& session, const Executor& executor);
    ~ScriptRunner() override;

    Session& session() const { return m_session; }
    script::Stage& stage() { return m_stage; }

    /// On the current table and view. Throws Error if the line is refused at once; a later failure goes to the session.
    void start(const std::string& line);
    /// The same, but all failures go to the session.
    void run(const std::string& line) {
        m_session.attempt([&] { start(line); });
    }
    /// Stops at the first failure. If the script has a `name`, the message says where. Without `onEnd` it goes to the
    /// session.
    void replay(std::vector<std::string> lines, std::string name, Ending onEnd = {});

signals:
    void printed(const QString& text);
    /// A line has been carried out.
    void advanced();
    /// Of a query to archives.
    void stepEnded(const milliard::remote::Step& step);
    void phaseChanged(const QString& phase);

private:
    struct Script;
    using ScriptPtr = std::shared_ptr<Script>;

    ScriptPtr makeScript(std::vector<std::string> lines, std::string name, Ending onEnd);
    void proceed(const ScriptPtr& script, const std::function<void()>& sequel);
    /// Returns whether the line goes on in the background.
    bool startNext(const ScriptPtr& script);

    Session& m_session;
    script::Stage m_stage;
    QStringList m_warnings;
    Tasks m_tasks{m_session};
};

} // namespace milliard
