#include "widgets/vo/search/errand_line.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"
#include "widgets/session/activity.h"

#include <QHBoxLayout>
#include <QPointer>

namespace milliard {

ErrandLine::ErrandLine(ScriptRunner& runner) : m_runner(runner), m_text(plainLabel()), m_tasks(runner.session()) {
    m_stop = plainButton("Stop", [this] {
        const std::vector<Activity*>& running = m_runner.session().activities();
        if (const auto found = std::ranges::find(running, m_activity); found != running.end()) {
            (*found)->cancel();
        }
    });
    m_stop->hide();
    m_text->setAccessibleName("How it went");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_text->setFixedHeight(3 * fontMetrics().lineSpacing());
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_text, 1);
    row->addWidget(m_stop);
}

void ErrandLine::say(const QString& text, bool isProblem) {
    m_text->setText(text.left(260));
    m_text->setToolTip(plainToolTip(text));
    m_text->setStyleSheet(isProblem ? "QLabel { color: " + Inks(palette()).error.name() + " }" : "");
}

void ErrandLine::start(const QString& label, Tasks::Work work) {
    begin(label, [&] {
        m_tasks.start(label, [this, label, work = std::move(work)](const Progress& progress) -> Tasks::Sequel {
            try {
                return [this, sequel = work(progress)] {
                    end({});
                    sequel();
                };
            } catch (const Cancelled&) {
                return std::bind_front(&ErrandLine::end, this, label.toStdString() + " was cancelled");
            } catch (const std::exception& error) {
                return std::bind_front(&ErrandLine::end, this, std::string(error.what()));
            }
        });
    });
}

void ErrandLine::runLine(const QString& label, const std::string& line, const std::function<void()>& onDone) {
    begin(label, [&] {
        m_runner.replay({line}, {},
                        [self = QPointer(this), onDone, &session = m_runner.session()](const std::string& error) {
                            if (!error.empty() && (self == nullptr || !self->isVisible())) {
                                emit session.failed(sentence(error));
                            }
                            if (self != nullptr) {
                                self->end(error);
                            }
                            if (self != nullptr && error.empty()) {
                                onDone();
                            }
                        });
    });
}

void ErrandLine::begin(const QString& label, const std::function<void()>& launch) {
    if (std::exchange(m_isBusy, true)) {
        return;
    }
    say(label + "…");
    m_stop->show();
    emit busyChanged();
    const std::vector<Activity*> before = m_runner.session().activities();
    launch();
    const std::vector<Activity*>& after = m_runner.session().activities();
    const auto own = std::ranges::find_if(after, [&](Activity* one) { return std::ranges::count(before, one) == 0; });
    m_activity = own != after.end() ? *own : nullptr;
}

void ErrandLine::end(const std::string& error) {
    m_isBusy = false;
    m_stop->hide();
    say(sentence(error), true);
    emit busyChanged();
}

} // namespace milliard
