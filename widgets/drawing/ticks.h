#pragma once

#include "core/geometry/point.h"
#include "core/table/data_type.h"

#include <QList>
#include <QString>

#include <span>

namespace milliard {

struct Ticks {
    QList<double> places;
    QList<QString> labels;
    QList<double> minorPlaces;
    /// What was taken out of the labels to keep them short, such as "×10⁻⁵ + 266.41". It follows the axis's title.
    QString remainder;
};

// Each gives at most about `room` ticks.
Ticks linearTicks(Interval range, double room, double finestStep = 0);
/// `range` and the places are logarithms, and the labels are not.
Ticks logTicks(Interval range, double room);
Ticks timeTicks(Interval range, double room, TimeUnit unit);
Ticks categoryTicks(Interval range, double room, std::span<const std::string> names);

} // namespace milliard
