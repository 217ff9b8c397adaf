// The chart of a sky view, and its image.

#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/views/form/sections.h"
#include "widgets/views/sky/sky_view.h"

namespace milliard {
namespace {

QLineEdit* makeGoTo(ViewForm& form) {
    auto* box = new QLineEdit;
    box->setAccessibleName("Go to a position");
    box->setPlaceholderText("03:47 +24:07");
    box->setToolTip("Sexagesimal RA and Dec, or two numbers in the frame that is shown (Ctrl+G)");
    QObject::connect(box, &QLineEdit::returnPressed, &form, [&form, box] {
        form.session().attempt([&] {
            if (auto* view = dynamic_cast<SkyView*>(form.followedView())) {
                view->goTo(box->text().toStdString());
                form.giveKeyboardBack();
            }
        });
    });
    return box;
}

} // namespace

void SkyView::addControls(ViewForm& form) {
    form.addSection("Sky", &ViewSettings::isSky);
    form.addRow("Go to", makeGoTo(form));
    form.addRow("Chart",
                form.choice(
                    "Projection", {"Aitoff", "Mollweide", "globe"},
                    [](const ViewSettings& view) { return static_cast<int>(view.sky.projection); },
                    [](ViewSettings& view, int index) { view.sky.projection = static_cast<SkyProjection>(index); }));
    const QStringList frames{"equatorial", "galactic", "ecliptic"};
    form.addRow("Frame", form.choice(
                             "Frame", frames, [](const ViewSettings& view) { return static_cast<int>(view.sky.shown); },
                             [](ViewSettings& view, int index) { view.sky.shown = static_cast<SkyFrame>(index); }));
    QComboBox* given = form.choice(
        "Frame of the Columns", frames, [](const ViewSettings& view) { return static_cast<int>(view.sky.given); },
        [](ViewSettings& view, int index) { view.sky.given = static_cast<SkyFrame>(index); });
    given->setToolTip("The frame that the longitude and the latitude are in");
    form.addRow("Columns", given);
    form.addRow({}, ViewForm::rowOf({form.switches({{"view.grid", "Grid"}}), form.button("view.image")}));

    form.addSection("Image", [](const ViewSettings& view) { return view.isSky() && view.sky.image; });
    QLabel* name = plainLabel();
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    form.onView([name](const View& view) { name->setText(qt(view.settings().sky.image->file.filename().string())); });
    form.addRow("File", ViewForm::rowOf({name, iconButton(form.registry()["view.remove-image"])}));
    form.addRow("Stretch",
                form.choice(
                    "Image Stretch", stretchNames(),
                    [](const ViewSettings& view) { return static_cast<int>(view.sky.image->stretch); },
                    [](ViewSettings& view, int index) { view.sky.image->stretch = static_cast<Stretch>(index); }));
    form.addRow("Limits",
                form.limits(
                    "Image limits", [](const View& view) { return dynamic_cast<const SkyView&>(view).imageLimits(); },
                    [](ViewSettings& view, Interval typed) {
                        if (view.sky.image) {
                            view.sky.image->limits = typed;
                        }
                    }));
}

} // namespace milliard
