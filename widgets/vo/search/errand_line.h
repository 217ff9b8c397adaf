#pragma once

#include "widgets/scripting/script_runner.h"

#include <QLabel>
#include <QPushButton>

namespace milliard {

/// Does one thing at a time in the background for a dialog, with a button that stops it, and says how it went.
class ErrandLine : public QWidget {
    Q_OBJECT

public:
    explicit ErrandLine(ScriptRunner& runner);

    bool isBusy() const { return m_isBusy; }
    void say(const QString& text, bool isProblem = false);

    /// These do nothing while it is busy. `onDone` is not called after a failure.
    void start(const QString& label, Tasks::Work work);
    void runLine(const QString& label, const std::string& line, const std::function<void()>& onDone = [] {});

signals:
    void busyChanged();

private:
    void begin(const QString& label, const std::function<void()>& launch);
    void end(const std::string& error);

    ScriptRunner& m_runner;
    QLabel* m_text;
    QPushButton* m_stop;
    bool m_isBusy = false;
    /// It may have gone, so it is only looked for among the session's.
    const Activity* m_activity = nullptr;
    Tasks m_tasks;
};

} // namespace milliard
