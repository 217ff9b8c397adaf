#include "widgets/scripting/figure_maker.h"

#include "core/base/atomic_file.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"
#include "widgets/views/view.h"

#include <QImageWriter>

namespace milliard {

void savePng(const QImage& image, const std::filesystem::path& file) {
    AtomicFile atomic(file);
    QImageWriter writer(qt(atomic.temporaryPath().string()), "png");
    if (!writer.write(image)) {
        fail("cannot write {}: {}", file.string(), writer.errorString().toStdString());
    }
    atomic.commit();
}

FigureMaker::FigureMaker(Session& session, script::Figure figure, std::function<void(const std::string&)> onEnd,
                         QObject* parent)
    : QObject(parent), m_session(session), m_figure(std::move(figure)), m_onEnd(std::move(onEnd)),
      m_view(View::make(session, m_figure.view)) {
    m_activity.emplace(session, "Drawing " + qt(m_figure.file.filename().string()),
                       [this] { end("the figure was cancelled"); });
    m_view->setAttribute(Qt::WA_DontShowOnScreen);
    m_view->setAttribute(Qt::WA_QuitOnClose, false);
    m_view->setPalette(paletteOf(m_figure.isDark ? Theme::Dark : Theme::Light));
    m_view->resize(m_figure.width, m_figure.height);
    m_view->show();
    connect(&m_poll, &QTimer::timeout, this, &FigureMaker::poll);
    m_poll.start(5);
}

FigureMaker::~FigureMaker() = default;

void FigureMaker::poll() {
    // All that the view has asked for is younger than our own activity. An answer may lead to another question.
    m_quietRounds = m_session.activities().back() == &*m_activity ? m_quietRounds + 1 : 0;
    if (m_quietRounds < 3) {
        return;
    }
    std::string failure;
    try {
        write();
    } catch (const Error& error) {
        failure = error.what();
    }
    end(failure);
}

void FigureMaker::write() {
    if (m_view->status().state != ViewStatus::State::Exact) {
        fail("cannot draw {}: {}", m_figure.file.string(), m_view->status().error.toStdString());
    }
    savePng(m_view->picture(), m_figure.file);
    m_session.document().note(fmt::format("view {} figure {} size {}x{}{}", static_cast<int>(m_figure.view),
                                          scriptWord(std::filesystem::absolute(m_figure.file).string()), m_figure.width,
                                          m_figure.height, scriptFlag(m_figure.isDark, "dark")));
    emit m_session.informed("Drew " + qt(m_figure.file.string()));
}

void FigureMaker::end(const std::string& error) {
    m_poll.stop();
    m_view.reset();
    m_onEnd(error);
    m_activity.reset();
    deleteLater();
}

} // namespace milliard
