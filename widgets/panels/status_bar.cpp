#include "widgets/panels/status_bar.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/session/activity.h"

namespace milliard {
namespace {

QString stateText(const ViewStatus& status) {
    if (status.state == ViewStatus::State::Estimate) {
        return "estimate from " + shareText(status.share);
    }
    if (status.state == ViewStatus::State::Outdated) {
        return "not up to date";
    }
    return "exact, " + (status.seconds < 1 ? QString::number(std::ceil(1000 * status.seconds)) + " ms"
                                           : QString::number(status.seconds, 'f', 1) + " s");
}

} // namespace

StatusBar::StatusBar(Session& session, ViewArea& views)
    : m_session(session), m_views(views), m_readout(plainLabel()), m_accounting(plainLabel()), m_state(faintLabel()),
      m_cancel(iconButton("close", "Stop (Ctrl+.)", [&session] { session.cancelActivities(); })) {
    setSizeGripEnabled(false);
    m_readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_readout->setIndent(6);
    m_readout->setMinimumHeight(m_cancel->sizeHint().height());
    m_state->setContentsMargins(14, 0, 8, 0);
    m_state->setMinimumWidth(fontMetrics().horizontalAdvance("estimate from 0.03%") + 22);
    m_progress->setFixedSize(260, fontMetrics().height() + 2);
    m_progress->setAccessibleName("Progress");
    addWidget(m_readout, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_accounting, m_state, m_progress, m_cancel}) {
        addPermanentWidget(widget);
    }

    m_poll.setInterval(100);
    connect(&m_poll, &QTimer::timeout, this, &StatusBar::showActivity);
    // Queued, so that the bar does not blink when one piece of work follows another.
    connect(&session, &Session::activitiesChanged, this, &StatusBar::showActivity, Qt::QueuedConnection);
    connect(&views, &ViewArea::statusChanged, this, &StatusBar::showView);
    showActivity();
}

QString StatusBar::hint() const {
    const View* view = m_views.currentView();
    if (view == nullptr) {
        return {};
    }
    if (!view->ownSelecting().isEmpty()) {
        return view->ownSelecting();
    }
    if (m_session.tool() == Tool::Pan) {
        const bool canPick = m_session.table() != nullptr && m_session.table()->table->abilities().hasRowNumbers;
        return QString("Drag to pan, scroll to zoom%1. Press L to lasso.").arg(canPick ? ", click for a row" : "");
    }
    if (m_session.tool() == Tool::Wand && !m_session.view()->hasOneAxis()) {
        return m_session.view()->isMap()
                   ? "Click a clump, then scroll over it for more or less. Shift adds, Ctrl subtracts."
                   : "The wand works in density maps and sky views.";
    }
    if (m_session.tool() == Tool::Polygon) {
        return "Click each corner, and double-click to finish. Shift adds, Ctrl subtracts.";
    }
    return "Drag to select. Shift adds, Ctrl subtracts, both intersect.";
}

void StatusBar::showView() {
    const View* view = m_views.watchedView();
    const ViewStatus status = view != nullptr ? view->status() : ViewStatus();
    m_readout->setText(status.readout.isEmpty() ? hint() : status.readout);
    m_readout->setForegroundRole(status.readout.isEmpty() ? QPalette::PlaceholderText : QPalette::WindowText);
    const bool hasCounts = status.state != ViewStatus::State::Waiting && status.state != ViewStatus::State::Failed;
    m_accounting->setText(hasCounts
                              ? QString("%1%2 shown · %3 null · %4 outside")
                                    .arg(status.state == ViewStatus::State::Estimate ? "about " : "",
                                         countText(status.shown), countText(status.null), countText(status.outside))
                              : QString());
    m_state->setText(hasCounts ? stateText(status) : QString());
}

void StatusBar::showActivity() {
    constexpr qint64 patience = 300;
    const Activity* oldest = m_session.isSettled() ? nullptr : m_session.activities().front();
    const Engine::Indexing indexing = m_session.engine().indexing();
    const bool showsOldest = oldest != nullptr && (oldest->milliseconds() >= patience ||
                                                   (m_progress->isVisible() && indexing.subject.empty()));
    const bool isShown = showsOldest || !indexing.subject.empty();
    if (isShown) {
        const QString label = showsOldest ? oldest->label() : "Indexing " + qt(indexing.subject);
        m_progress->setFormat(fontMetrics().elidedText(label, Qt::ElideMiddle, 190).replace('%', u'％') + "  %p%");
        m_progress->setValue(static_cast<int>(100 * (showsOldest ? oldest->progress() : indexing.progress)));
        m_progress->setToolTip(
            showsOldest ? QString()
                        : "You can go on working. Once this ends, zooms and lassos in that view need no scan.");
    }
    m_progress->setVisible(isShown);
    m_cancel->setVisible(isShown);
    if (std::exchange(m_indexingProblem, indexing.problem) != indexing.problem && !indexing.problem.empty()) {
        emit m_session.informed("The view of " + qt(indexing.problem) + ". It stays exact, but slower.");
    }
    if (oldest == nullptr && indexing.isIdle) {
        m_poll.stop();
    } else if (!m_poll.isActive()) {
        m_poll.start();
    }
}

} // namespace milliard
