#include "widgets/session/action_registry.h"

#include "widgets/look/icons.h"

namespace milliard {

ActionRegistry::ActionRegistry(Session& session, QWidget& window) : m_window(window) {
    connect(&session, &Session::changed, this, &ActionRegistry::update);
}

QAction* ActionRegistry::add(ActionSpec spec) {
    auto* action = new QAction(spec.text, this);
    action->setObjectName(spec.id);
    action->setCheckable(spec.isChecked != nullptr);
    if (!spec.icon.isEmpty()) {
        action->setIcon(themedIcon(spec.icon));
        // A menu would show the icon in place of the tick.
        action->setIconVisibleInMenu(!action->isCheckable());
    }
    if (!spec.shortcut.isEmpty()) {
        action->setShortcuts(QKeySequence::listFromString(spec.shortcut));
        // Detached views are windows of their own.
        action->setShortcutContext(Qt::ApplicationShortcut);
        action->setToolTip(
            QString("%1 (%2)").arg(action->toolTip(), action->shortcut().toString(QKeySequence::NativeText)));
    }
    connect(action, &QAction::triggered, this, [this, run = spec.run] {
        run();
        update();
    });
    m_window.addAction(action);
    m_actions[spec.id] = action;
    m_specs.push_back(std::move(spec));
    return action;
}

void ActionRegistry::fill(QWidget& menuOrToolBar, const QStringList& ids) const {
    for (const QString& id : ids) {
        QAction* action = id == "-" ? new QAction(&menuOrToolBar) : m_actions.at(id);
        action->setSeparator(id == "-");
        menuOrToolBar.addAction(action);
    }
}

void ActionRegistry::update() const {
    for (const ActionSpec& spec : m_specs) {
        QAction* action = m_actions.at(spec.id);
        const bool isEnabled = !spec.isEnabled || spec.isEnabled();
        action->setEnabled(isEnabled);
        action->setChecked(isEnabled && spec.isChecked && spec.isChecked());
    }
}

} // namespace milliard
