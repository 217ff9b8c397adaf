#include "core/document/sky_places.h"

#include "core/document/first_views.h"
#include "core/table/value.h"

namespace milliard {

const ViewSettings* skyViewOf(const Workspace& workspace, TableId table, ViewId preferred) {
    const ViewSettings* found = nullptr;
    for (const ViewSettings& view : workspace.views) {
        if (view.isSky() && view.table == table && (found == nullptr || view.id == preferred)) {
            found = &view;
        }
    }
    return found;
}

ViewSettings withImage(ViewSettings skyView, const std::filesystem::path& image) {
    skyView.sky.image = ImageSettings{image};
    skyView.sky.projection = SkyProjection::Globe;
    return skyView;
}

SkyPosition inIcrs(const ViewSettings& skyView, SkyPosition position) {
    return skyPosition(Rotation::between(skyView.sky.given, SkyFrame::Equatorial)(unitVector(position)));
}

RowPlace::RowPlace(const Workspace& workspace, const TableState& table, std::int64_t row) : m_table(table.table) {
    const Scope scope = table.scope();
    const ViewSettings* shown = skyViewOf(workspace, table.id);
    const std::optional<ViewSettings> view = shown != nullptr ? *shown : usualSkyView(scope);
    if (!view) {
        fail("the table {} has no columns that look like a position; give it a sky view", table.title);
    }
    m_view = *view;
    m_request = {{scope.resolve(view->x.expression), scope.resolve(view->y.expression)}, row, 1};
}

SkyPosition RowPlace::read(Engine& engine, const Progress& progress) const {
    SkyPosition position{NAN, NAN};
    engine.await({m_table, {}, m_request}, progress, [&](const Batch& batch) {
        if (batch.rows > 0) {
            position = {toDouble(valueAt(batch.columns[0], 0)), toDouble(valueAt(batch.columns[1], 0))};
        }
    });
    if (!isOnSky(position)) {
        fail("row {} has no position on the sky", m_request.first);
    }
    return inIcrs(m_view, position);
}

} // namespace milliard
