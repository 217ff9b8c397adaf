// The one place that knows every kind of view.

#include "widgets/views/dashboard/dashboard_view.h"
#include "widgets/views/histogram_view.h"
#include "widgets/views/maps/density_view.h"
#include "widgets/views/panels/corner_view.h"
#include "widgets/views/panels/multiples_view.h"
#include "widgets/views/sky/sky_view.h"
#include "widgets/views/volume/volume_view.h"

namespace milliard {

View* View::make(Session& session, ViewId id) {
    using enum ViewSettings::Kind;
    switch (session.workspace().findView(id)->kind) {
    case Histogram:
        return new HistogramView(session, id);
    case Sky:
        return new SkyView(session, id);
    case Volume:
        return new VolumeView(session, id);
    case Corner:
        return new CornerView(session, id);
    case Multiples:
        return new MultiplesView(session, id);
    case Dashboard:
        return new DashboardView(session, id);
    case Density:
        break;
    }
    return new DensityView(session, id);
}

} // namespace milliard
