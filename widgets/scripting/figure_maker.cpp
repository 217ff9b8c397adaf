#include "widgets/scripting/figure_maker.h"

#include "widgets/look/wording.h"

namespace milliard {

FigureMaker::FigureMaker(Session& session, const Executor& executor, script::Figure figure,
                         std::function<void(const std::string&)> onEnd, QObject* parent)
    : QObject(parent), m_session(session), m_executor(executor), m_figure(std::move(figure)),
      m_onEnd(std::move(onEnd)) {
    m_activity.emplace(session, "Drawing " + qt(m_figure.file.filename().string()),
                       [this] { end("the figure was cancelled"); });
    m_views.emplace(session, m_figure);
    connect(&m_poll, &QTimer::timeout, this, &FigureMaker::poll);
    m_poll.start(5);
}

FigureMaker::~FigureMaker() = default;

void FigureMaker::poll() {
    // Asking for a figure is asking the archive.
    if (!m_session.heldQueries().isEmpty()) {
        m_session.heldQueries().release();
        m_quietRounds = 0;
    }
    // All that the views have asked for is younger than our own activity. An answer may lead to another question.
    m_quietRounds = m_session.activities().back() == &*m_activity ? m_quietRounds + 1 : 0;
    if (m_quietRounds < 3) {
        return;
    }
    std::string failure;
    try {
        m_views->write(m_executor);
        m_session.document().note(m_figure.line);
        emit m_session.informed("Wrote " + qt(m_figure.file.string()));
    } catch (const Error& error) {
        failure = error.what();
    }
    end(failure);
}

void FigureMaker::end(const std::string& error) {
    m_poll.stop();
    m_views.reset();
    m_onEnd(error);
    m_activity.reset();
    deleteLater();
}

} // namespace milliard
