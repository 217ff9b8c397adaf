#include "widgets/views/hand/every_move.h"

#include <qcustomplot.h>

namespace milliard {

EveryMove::EveryMove(Session& session, QObject* parent) : QObject(parent), m_session(session) {
    QCoreApplication::instance()->installEventFilter(this);
    connect(&session, &Session::changed, this, &EveryMove::apply);
}

bool EveryMove::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::MouseButtonPress && watched->isWidgetType()) {
        m_isHandElsewhere = qobject_cast<QCustomPlot*>(watched) == nullptr;
        apply();
    } else if (watched->isWindowType() &&
               (type == QEvent::MouseButtonRelease || type == QEvent::Enter || type == QEvent::Leave)) {
        m_isHandElsewhere = type == QEvent::Leave;
        apply();
    }
    return false;
}

void EveryMove::apply() {
    QCoreApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents,
                                   m_session.tool() != Tool::Lasso || m_isHandElsewhere);
}

} // namespace milliard
