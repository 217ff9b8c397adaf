#include "app/python/native/clumps.h"

#include "app/python/native/reading.h"
#include "core/document/sky_columns.h"
#include "core/insight/clumps/clumps.h"

namespace milliard::python {
namespace {

clumps::Scene clumpSceneOf(const TableState& state, const PlaneTuple& plane) {
    const bool isSky = std::get<bool>(plane);
    const auto axisOf = [&](const std::string& text) {
        const Expression expression = readNameOrFormula(state.scope(), text);
        return AxisSettings{isSky ? inDegrees(state.scope(), expression) : expression};
    };
    const auto rangeOf = [](const std::optional<std::pair<double, double>>& limits) {
        return limits ? std::optional(Interval::between(limits->first, limits->second)) : std::nullopt;
    };
    return {state,
            {.kind = isSky ? &kinds::sky : &kinds::density,
             .x = axisOf(std::get<0>(plane)),
             .y = axisOf(std::get<1>(plane))},
            state.where(),
            rangeOf(std::get<2>(plane)),
            rangeOf(std::get<3>(plane))};
}

} // namespace

std::vector<std::array<double, 7>> clumpsIn(const TableState& state, const PlaneTuple& plane) {
    const clumps::Scene scene = clumpSceneOf(state, plane);
    std::vector<std::array<double, 7>> found;
    for (const clumps::Peak& peak :
         released([&](const Call& call) { return clumps::findClumps(call.engine, scene, call.progress); })) {
        found.push_back(
            {peak.centre.x, peak.centre.y, peak.width.x, peak.width.y, peak.significance, peak.rows, peak.background});
    }
    return found;
}

std::string wandAt(const TableState& state, const PlaneTuple& plane, double x, double y, int level) {
    const clumps::Scene scene = clumpSceneOf(state, plane);
    return released([&](const Call& call) {
        return clumps::catchClump(call.engine, scene, {{x, y}}, call.progress).at(level).condition().text();
    });
}

} // namespace milliard::python
