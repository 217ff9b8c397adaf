#include "widgets/panels/view_panel.h"

#include "widgets/views/form/sections.h"
#include "widgets/views/view_kinds.h"

namespace milliard {

ViewPanel::ViewPanel(Session& session, ViewArea& views, ActionRegistry& actions,
                     const std::function<void(int)>& editLayer) {
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* form = new ViewForm(session, views, actions);
    for (const ViewMaker& maker : viewMakers()) {
        if (maker.addControls != nullptr) {
            maker.addControls(*form);
        }
    }
    addColourSection(*form);
    addLayersSection(*form, editLayer);
    addAxisSections(*form);
    addFitSection(*form);
    addLabelsSection(*form);
    setWidget(form);
    form->finish();

    const auto type = [this, &session] {
        const QString name = session.view()->isSky() ? "Go to a position" : "x limits";
        parentWidget()->show();
        for (QWidget* box : findChildren<QWidget*>()) {
            if (box->accessibleName() == name) {
                box->setFocus(Qt::TabFocusReason);
                ensureWidgetVisible(box);
            }
        }
    };
    actions.add({"view.limits", "&Type Limits or a Position…", {}, "Ctrl+G", type, [&session] {
                     return session.view() != nullptr && !session.view()->isList();
                 }});
}

} // namespace milliard
