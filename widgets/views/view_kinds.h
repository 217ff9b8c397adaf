#pragma once

#include "widgets/views/view.h"

namespace milliard {

/// What the window needs of a kind of view.
struct ViewMaker {
    const ViewKind* kind;
    QString menuText;
    /// Beside its icon in the toolbar. It may be empty.
    QString toolText;
    View* (*make)(Session& session, ViewId id);
    /// The view class's static functions of these names, if it has them. The first adds a section to the View panel.
    void (*addControls)(ViewForm& form) = nullptr;
    /// This adds a new view to the document, where ViewKind::suggest cannot choose without a query.
    void (*addNew)(Session& session, Asker& asker) = nullptr;

    QString iconName() const;
    QString actionId() const { return "view." + iconName(); }
};

/// In the order of the menu.
const std::vector<ViewMaker>& viewMakers();

} // namespace milliard
