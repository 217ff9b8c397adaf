#include "widgets/actions/figure_actions.h"

#include "core/document/sky_places.h"
#include "core/script/figure.h"
#include "widgets/dialogs/file_dialogs.h"
#include "widgets/dialogs/view_dialogs.h"
#include "widgets/look/wording.h"

#include <QClipboard>

namespace milliard {

void addFigureActions(ScriptRunner& runner, ViewArea& views, ActionRegistry& actions, QWidget& window) {
    Session& session = runner.session();
    const auto when = [&session](bool (*applies)(const ViewSettings&)) {
        return [&session, applies] { return session.view() != nullptr && applies(*session.view()); };
    };
    const auto hasView = when([](const ViewSettings&) { return true; });
    const auto isSky = when([](const ViewSettings& view) { return view.isSky(); });
    const auto setImage = [&session](const std::optional<ImageSettings>& image) {
        ViewSettings changed = *session.view();
        changed.sky.image.reset();
        if (image) {
            changed = withImage(changed, image->file);
            // The image is then what the view looks at.
            session.navigate(changed.id, [&](Navigation& navigation) {
                navigation.mark(changed.id);
                navigation.goHome(changed.id);
            });
        }
        session.run(commands::changeView(changed, image ? "Show Image" : "Remove Image"));
    };
    const auto askForImage = [&window, setImage] {
        askForFile(&window, "Show a FITS Image", QFileDialog::AcceptOpen, {},
                   {"FITS images", {".fits", ".fit", ".fts", ".fz", ".gz"}},
                   [setImage](const QString& file) { setImage(ImageSettings{file.toStdString()}); });
    };
    const auto copyScript = [&session, &views] {
        const QSize size = views.currentView()->size().expandedTo({200, 200});
        QGuiApplication::clipboard()->setText(
            qt(script::scriptOfView(session.document(), *session.view(), size.width(), size.height())));
        emit session.informed("A script that draws this view is on the clipboard.");
    };

    actions.add({"view.add-cells",
                 "New Sky View of HEALPix &Cells…",
                 {},
                 {},
                 [&] { askForHealpixColumn(runner, &window); },
                 [&session] { return session.table() != nullptr; }});
    actions
        .add({"view.add-layer", "Add a &Layer…", "plus", "Ctrl+Shift+L", [&] { askForLayer(runner, {}, &window); },
              when([](const ViewSettings& view) { return view.kind->takesLayers; })})
        ->setIconText("Add a Layer…");
    actions.add({"view.image", "Show a FITS &Image…", {}, {}, askForImage, isSky})->setIconText("Image…");
    actions.add({"view.remove-image",
                 "&Remove the Image",
                 "close",
                 {},
                 [setImage] { setImage({}); },
                 when([](const ViewSettings& view) { return view.sky.image.has_value(); })});
    actions.add(
        {"view.save-image", "Export a Fi&gure…", {}, "Ctrl+P", [&] { askForFigure(runner, &window); }, hasView});
    actions.add({"view.save-bins",
                 "Export the View's &Bins…",
                 {},
                 {},
                 [&] { askForBins(runner, views.currentView()->size(), &window); },
                 hasView});
    actions.add(
        {"view.save-healpix", "Export a HEALPi&x Map…", {}, {}, [&] { askForHealpixMap(runner, &window); }, isSky});
    actions.add({"view.copy-script", "Copy the View as a &Script", {}, {}, copyScript, hasView});
}

} // namespace milliard
