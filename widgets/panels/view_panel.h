#pragma once

#include "widgets/session/action_registry.h"
#include "widgets/views/view_area.h"

#include <QScrollArea>

namespace milliard {

/// The current view's settings.
class ViewPanel : public QScrollArea {
public:
    /// The actions that switch a view's settings must exist. `editLayer` gets the place of one of the view's layers.
    ViewPanel(Session& session, ViewArea& views, ActionRegistry& actions, const std::function<void(int)>& editLayer);

    QSize sizeHint() const override { return {220, 480}; }
};

} // namespace milliard
