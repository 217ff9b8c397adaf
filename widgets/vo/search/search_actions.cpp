#include "widgets/vo/search/search_actions.h"

#include "widgets/vo/search/registry_dialog.h"
#include "widgets/vo/search/search_dialog.h"

namespace milliard {

void addSearchActions(ScriptRunner& runner, const ViewArea& views, ActionRegistry& actions, QWidget& window,
                      const std::function<void(const remote::Service&)>& useTap) {
    using Kind = SearchDialog::Kind;
    // Each is made when it is first asked for, and belongs to the window.
    const auto present = [&, dialogs = std::make_shared<std::map<Kind, SearchDialog*>>()](Kind kind) {
        SearchDialog*& dialog = (*dialogs)[kind];
        dialog = dialog != nullptr ? dialog : new SearchDialog(runner, views, kind, &window);
        dialog->present();
        return dialog;
    };
    actions.add({"vo.cone", "&Cone Search…", {}, {}, std::bind_front(present, Kind::Cone)});
    actions.add({"vo.images", "&Image Search…", {}, {}, std::bind_front(present, Kind::Images)});
    actions.add({"vo.spectra", "S&pectrum Search…", {}, {}, std::bind_front(present, Kind::Spectra)});

    const auto use = [present, useTap](const remote::Service& service) {
        using enum remote::Protocol;
        if (service.protocol == Tap) {
            useTap(service);
            return;
        }
        const Kind kind = service.protocol == Cone  ? Kind::Cone
                          : service.protocol == Ssa ? Kind::Spectra
                                                    : Kind::Images;
        present(kind)->form().useService(service);
    };
    actions.add({"vo.registry", "Search the &Registry…", {}, {}, [&runner, &window, use] {
                     auto* registry = new RegistryDialog(runner, {}, &window);
                     QObject::connect(registry, &RegistryDialog::chosen, &window, use);
                     registry->show();
                 }});

    const Session& session = runner.session();
    const auto addForRow = [&](const QString& id, const QString& text, const std::string& verb) {
        actions.add(
            {id,
             text,
             {},
             {},
             [&runner, &session, verb] { runner.run(fmt::format("{} row {}", verb, session.pickedRow().value())); },
             [&session] { return session.pickedRow() && remote::listsDatasets(session.table()->info()); }});
    };
    addForRow("vo.row-image", "Show the Picked Row's Ima&ge", "image");
    addForRow("vo.row-spectrum", "P&lot the Picked Row's Spectrum", "spectrum");
}

} // namespace milliard
