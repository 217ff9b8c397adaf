#pragma once

#include "widgets/scripting/script_runner.h"
#include "widgets/session/action_registry.h"
#include "widgets/session/preferences.h"

#include <QSplitter>
#include <QStackedWidget>

namespace milliard {

/// The panels beneath the views, of which one shows at a time. It folds down to their names.
class Workbench : public QWidget {
public:
    /// Adds itself to `splitter`. The actions that its panels have buttons for must exist.
    Workbench(ScriptRunner& runner, Preferences& preferences, ActionRegistry& actions, QSplitter& splitter);

    void remember(script::Layout& layout) const;
    void arrange(script::Layout given);

private:
    /// With null, it folds.
    void showPanel(QWidget* panel);
    void noteShare();

    ActionRegistry& m_actions;
    QSplitter& m_splitter;
    QStackedWidget* m_panels = new QStackedWidget;
    /// Of the splitter's height, while it is open.
    double m_share = 0.38;
};

} // namespace milliard
