#pragma once

#include "widgets/session/action_registry.h"
#include "widgets/session/preferences.h"

#include <QBoxLayout>

namespace milliard {

/// What the window shows while no table is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(const ActionRegistry& actions, const Preferences& preferences);

signals:
    void sourceChosen(const QString& source);

private:
    void listRecent(const QStringList& sources);

    QVBoxLayout* m_recent = new QVBoxLayout;
};

} // namespace milliard
