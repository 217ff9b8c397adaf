#pragma once

#include "widgets/views/view_area.h"

#include <QProgressBar>
#include <QStatusBar>

namespace milliard {

/// What is under the mouse, where the watched view's rows are, any work that has gone on for a while, and indexing.
class StatusBar : public QStatusBar {
public:
    StatusBar(Session& session, ViewArea& views);

    QWidget& readout() const { return *m_readout; }

private:
    void showView();
    void showActivity();
    QString hint() const;

    Session& m_session;
    ViewArea& m_views;
    QLabel* m_readout;
    QLabel* m_accounting;
    QLabel* m_state;
    QProgressBar* m_progress = new QProgressBar;
    QToolButton* m_cancel;
    QTimer m_poll;
    /// The last that the user was told of.
    std::string m_indexingProblem;
};

} // namespace milliard
