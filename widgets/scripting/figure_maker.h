#pragma once

#include "core/script/interpreter.h"
#include "widgets/session/activity.h"

#include <QImage>
#include <QTimer>

namespace milliard {

class View;

/// The file appears whole or not at all. Throws Error.
void savePng(const QImage& image, const std::filesystem::path& file);

/// Draws a view off the screen at its figure's size, and writes it once it is exact.
class FigureMaker : public QObject {
public:
    /// `onEnd` gets the reason for a failure, or nothing. The maker deletes itself afterwards.
    FigureMaker(Session& session, script::Figure figure, std::function<void(const std::string&)> onEnd,
                QObject* parent);
    ~FigureMaker() override;

private:
    void poll();
    void write();
    void end(const std::string& error);

    Session& m_session;
    script::Figure m_figure;
    std::function<void(const std::string&)> m_onEnd;
    std::optional<Activity> m_activity;
    std::unique_ptr<View> m_view;
    QTimer m_poll;
    int m_quietRounds = 0;
};

} // namespace milliard
