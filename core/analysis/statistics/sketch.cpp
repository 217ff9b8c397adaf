#include "core/analysis/statistics/sketch.h"

#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/frame.h"
#include "core/geometry/point.h"

#include <algorithm>

namespace milliard {
namespace {

constexpr std::int64_t runs = 256;
constexpr std::int64_t rowsPerRun = 64;
constexpr std::size_t barCount = 16;

std::vector<float> barsOf(std::vector<double> values) {
    if (values.empty()) {
        return {};
    }
    std::ranges::sort(values);
    const std::size_t tail = values.size() / 200;
    // Halved, so that its size is finite.
    const Interval range{values[tail] / 2, values[values.size() - 1 - tail] / 2};
    std::vector<float> bars(barCount);
    for (const double value : std::span(values).subspan(tail, values.size() - 2 * tail)) {
        const double fraction = range.fractionOf(value / 2);
        ++bars[fraction >= 0 ? std::min(static_cast<std::size_t>(std::min(fraction, 1.0) * barCount), barCount - 1)
                             : barCount / 2];
    }
    const float tallest = std::ranges::max(bars);
    for (float& bar : bars) {
        bar /= tallest;
    }
    return bars;
}

} // namespace

Sketches sketch(const SketchRequest& request, const Table& table) {
    const std::int64_t rows = table.info.rows;
    Sketches sketches{.areExact = rows <= runs * rowsPerRun};
    Frame frame(table);
    for (const Expression& expression : request.expressions) {
        const StepPtr step = compile(expression, table.info);
        const StepPtr real = step->isScalar() && step->type != DataType::String ? toFloat64(step) : nullptr;
        std::vector<double> values;
        double seen = 0;
        double nulls = 0;
        for (std::int64_t run = 0; run < runs; ++run) {
            const std::int64_t first = rows * run / runs;
            frame.moveTo({first, static_cast<std::size_t>(std::min(rowsPerRun, rows * (run + 1) / runs - first))});
            const Chunk chunk = frame.size() > 0 ? frame.evaluate(*step) : Chunk();
            for (std::size_t index = 0; index < chunk.size; ++index, ++seen) {
                nulls += chunk.isNull(index) ? 1 : 0;
            }
            if (real && chunk.size > 0) {
                std::ranges::copy_if(frame.evaluate(*real).values<double>(), std::back_inserter(values),
                                     [](double value) { return std::isfinite(value); });
            }
        }
        sketches.each.push_back({seen > 0 ? nulls / seen : 0, barsOf(std::move(values))});
    }
    table.checkIntact();
    return sketches;
}

} // namespace milliard
