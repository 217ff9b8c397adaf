#pragma once

#include "widgets/views/layers/layer_plan.h"

namespace milliard {

struct PlaneSetting : LayerSetting {
    Box viewport;
    QSizeF pixels;

    /// The view's x or y, in steady bins about so wide.
    Axis axis(Direction direction, double pixelsPerBin) const;
};

/// Throws Error.
LayerPlan planOnPlane(const LayerSettings& layer, const PlaneSetting& plane, const Workspace& workspace);

LayerPlan planVelocities(const LayerSettings& layer, const PlaneSetting& plane);
/// Markers or a line, from the rows of `source`.
LayerPlan planRows(const LayerSettings& layer, const PlaneSetting& plane, const TableState& source);

} // namespace milliard
