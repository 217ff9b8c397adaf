#include "core/samp/positions.h"

#include "core/document/sky_columns.h"

namespace milliard::samp {

std::optional<SkyPosition> positionOfRow(Engine& engine, const TableState& table, std::int64_t row,
                                         const Progress& progress) {
    if (usualPosition(table.scope()).empty()) {
        return std::nullopt;
    }
    const SkyColumns columns = readSkySide({}, table.scope(), {}).position;
    SkyPosition position{NAN, NAN};
    engine.await({table.table, {}, RowsRequest{{columns.longitude, columns.latitude}, row, 1}}, progress,
                 [&](const Batch& batch) {
                     position = {toDouble(valueAt(batch.columns[0], 0)), toDouble(valueAt(batch.columns[1], 0))};
                 });
    return isOnSky(position) ? std::optional(position) : std::nullopt;
}

SkyPosition centreOf(const ViewSettings& sky, const Pose& pose) {
    return skyPosition(Rotation::between(sky.sky.given, SkyFrame::Equatorial)(unitVector(pose.centre)));
}

void turnTo(Navigation& navigation, const ViewSettings& sky, double field, SkyPosition position) {
    constexpr double widest = 5;
    const Vector3 centre = Rotation::between(SkyFrame::Equatorial, sky.sky.given)(unitVector(position));
    navigation.mark(sky.id);
    navigation.setPose(sky.id, {skyPosition(centre), std::min(field, widest)});
}

} // namespace milliard::samp
