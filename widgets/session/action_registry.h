#pragma once

#include "widgets/session/session.h"

#include <QAction>
#include <QMenu>

#include <map>

namespace milliard {

struct ActionSpec {
    /// Stable, such as "select.lasso". Menus, toolbars and tests find the action by it.
    QString id;
    QString text;
    QString icon;
    /// Several are parted by "; ".
    QString shortcut;
    std::function<void()> run;
    std::function<bool()> isEnabled;
    /// Without it, the action is not checkable.
    std::function<bool()> isChecked;
};

/// All of a window's actions. Their states follow the session.
class ActionRegistry : public QObject {
public:
    ActionRegistry(Session& session, QWidget& window);

    QAction* add(ActionSpec spec);
    QAction* operator[](const QString& id) const { return m_actions.at(id); }

    /// "-" stands for a separator.
    void fill(QWidget& menuOrToolBar, const QStringList& ids) const;

    /// For after a change that the session does not know of.
    void update() const;

private:
    QWidget& m_window;
    std::vector<ActionSpec> m_specs;
    std::map<QString, QAction*> m_actions;
};

} // namespace milliard
