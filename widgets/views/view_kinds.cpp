#include "widgets/views/view_kinds.h"

#include "widgets/look/wording.h"
#include "widgets/views/dashboard/dashboard_view.h"
#include "widgets/views/histogram/histogram_view.h"
#include "widgets/views/maps/density_view.h"
#include "widgets/views/panels/corner_view.h"
#include "widgets/views/panels/multiples_view.h"
#include "widgets/views/sky/sky_view.h"
#include "widgets/views/volume/volume_view.h"

namespace milliard {
namespace {

template <class Shown>
ViewMaker makerOf(const ViewKind& kind, QString menuText, QString toolText = {}) {
    ViewMaker maker{&kind, std::move(menuText), std::move(toolText),
                    [](Session& session, ViewId id) -> View* { return new Shown(session, id); }};
    if constexpr (requires { &Shown::addControls; }) {
        maker.addControls = Shown::addControls;
    }
    if constexpr (requires { &Shown::addNew; }) {
        maker.addNew = Shown::addNew;
    }
    return maker;
}

} // namespace

const std::vector<ViewMaker>& viewMakers() {
    static const std::vector<ViewMaker> makers{
        makerOf<DensityView>(kinds::density, "New &Density Map", "Density"),
        makerOf<HistogramView>(kinds::histogram, "New &Histogram", "Histogram"),
        makerOf<SkyView>(kinds::sky, "New S&ky View", "Sky"),
        makerOf<VolumeView>(kinds::volume, "New &3-D View", "3-D"),
        makerOf<CornerView>(kinds::corner, "New Cor&ner Plot"),
        makerOf<MultiplesView>(kinds::multiples, "New Small M&ultiples"),
        makerOf<DashboardView>(kinds::dashboard, "New Dash&board"),
    };
    return makers;
}

QString ViewMaker::iconName() const {
    return "add-" + qt(kind->name);
}

View* View::make(Session& session, ViewId id) {
    return std::ranges::find(viewMakers(), session.workspace().findView(id)->kind, &ViewMaker::kind)->make(session, id);
}

} // namespace milliard
