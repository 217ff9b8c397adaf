#include "widgets/vo/tap/tap_actions.h"

#include "widgets/vo/tap/access_dialogs.h"
#include "widgets/vo/tap/tap_window.h"

#include <QPointer>

namespace milliard {

std::function<void(const remote::Service&)> addTapActions(ScriptRunner& runner, Preferences& preferences,
                                                          const ViewArea& views, ActionRegistry& actions,
                                                          QWidget& window,
                                                          const std::function<void(const QString&)>& openSource) {
    // It is made when it is first asked for, and belongs to the window.
    const auto tapWindow = [&, made = std::make_shared<QPointer<TapWindow>>()]() -> TapWindow& {
        *made = made->isNull() ? new TapWindow(runner, preferences, views, &window) : made->get();
        return **made;
    };
    actions.add({"vo.tap", "&Query an Archive…", {}, "Shift+F4", [tapWindow] { tapWindow().present(); }});
    actions.add({"vo.nodes", "N&odes…", {}, {}, [&preferences, &window] { askForNodes(preferences, &window); }});
    actions.add({"vo.sign-in", "Sig&n In…", {}, {}, [&window] { askToSignIn({}, &window); }});
    actions.add({"file.open-url", "Ope&n URL…", {}, {}, [openSource, &window] { askForUrl(openSource, &window); }});
    return [tapWindow](const remote::Service& service) { tapWindow().useService(service); };
}

} // namespace milliard
