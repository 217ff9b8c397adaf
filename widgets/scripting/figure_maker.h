#pragma once

#include "core/script/interpreter.h"
#include "widgets/scripting/figure_views.h"
#include "widgets/session/activity.h"

#include <QImage>
#include <QTimer>

namespace milliard {

/// Writes a figure once its views are exact.
class FigureMaker : public QObject {
public:
    /// `onEnd` gets the reason for a failure, or nothing. The maker deletes itself afterwards.
    FigureMaker(Session& session, const Executor& executor, script::Figure figure,
                std::function<void(const std::string&)> onEnd, QObject* parent);
    ~FigureMaker() override;

private:
    void poll();

    void end(const std::string& error);

    Session& m_session;
    const Executor& m_executor;
    script::Figure m_figure;
    std::function<void(const std::string&)> m_onEnd;
    std::optional<Activity> m_activity;
    std::optional<FigureViews> m_views;
    QTimer m_poll;
    int m_quietRounds = 0;
};

} // namespace milliard
