#pragma once

#include "core/document/workspace.h"
#include "widgets/drawing/plot_canvas.h"

namespace milliard {

/// What a view must learn from the data before it can lay out an axis.
struct AxisFacts {
    ColumnInfo column;
    Profile profile;
    /// Of a text axis. The first is drawn at 0.
    std::vector<std::string> categories;
    std::vector<std::int64_t> categoryRows;

    static Query queryFor(const TableState& table, const AxisSettings& axis);
    static AxisFacts from(ColumnInfo column, const Answer& answer);

    bool isText() const { return column.type == DataType::String; }
    Interval firstRange() const;

    /// For an axis `pixels` long, whose labels need `pixelsPerTick`.
    PlotCanvas::AxisLook look(const AxisSettings& axis, Interval range, double pixels, double pixelsPerTick) const;
};

} // namespace milliard
