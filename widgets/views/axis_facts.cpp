#include "widgets/views/axis_facts.h"

#include "core/document/navigation.h"
#include "widgets/look/wording.h"

namespace milliard {

Query AxisFacts::queryFor(const TableState& table, const AxisSettings& axis) {
    const Scope scope = table.scope();
    const Expression coordinate = scope.resolve(axis.coordinate());
    if (scope.describe(coordinate).type == DataType::String) {
        return {table.table, table.where(), CategoriesRequest{coordinate}};
    }
    return {table.table, table.where(), ProfileRequest{coordinate}};
}

AxisFacts AxisFacts::from(ColumnInfo column, const Answer& answer) {
    AxisFacts facts{std::move(column)};
    if (const auto categories = answer.as<Categories>()) {
        for (const auto& [name, count] : categories->counts) {
            facts.categories.push_back(name);
            facts.categoryRows.push_back(count);
        }
    } else {
        facts.profile = *answer.as<Profile>();
    }
    return facts;
}

Interval AxisFacts::firstRange() const {
    return isText() ? Interval{-0.6, std::max<double>(categories.size(), 1) - 0.4} : viewable(profile.firstRange());
}

PlotCanvas::AxisLook AxisFacts::look(const AxisSettings& axis, Interval range, double pixels,
                                     double pixelsPerTick) const {
    const double room = pixels / pixelsPerTick;
    const bool isWhole = !isFloat(column.type) && !axis.wrapPoint;
    Ticks ticks = isText()                        ? categoryTicks(range, 3 * room, categories)
                  : axis.isLog                    ? logTicks(range, room)
                  : column.type == DataType::Time ? timeTicks(range, room / 1.8, column.timeUnit)
                                                  : linearTicks(range, room, isWhole ? 1 : 0);
    return {axis.isFlipped ? Interval{range.high, range.low} : range, std::move(ticks),
            axis.label.empty() ? titleOf(column) : qt(axis.label)};
}

} // namespace milliard
