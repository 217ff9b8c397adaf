#include "core/analysis/summary_builder.h"

#include "core/analysis/reduce.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

namespace milliard {
namespace {

template <class T>
std::pair<Value, Value> exactExtremes(const Chunk& chunk) {
    T least = std::numeric_limits<T>::max();
    T most = std::numeric_limits<T>::min();
    const std::span<const T> values = chunk.values<T>();
    const std::uint8_t* nulls = nullFlags(chunk);
    for (std::size_t row = 0; row < values.size(); ++row) {
        least = nulls[row] != 0 ? least : std::min(least, values[row]);
        most = nulls[row] != 0 ? most : std::max(most, values[row]);
    }
    return {least, most};
}

} // namespace

void SummaryBuilder::Running::merge(const Running& other) {
    if (other.moments.weight == 0) {
        return;
    }
    min = moments.weight == 0 ? other.min : std::min(min, other.min);
    max = moments.weight == 0 ? other.max : std::max(max, other.max);
    moments.merge(other.moments);
}

SummaryBuilder::SummaryBuilder(const SummaryRequest& request, const TableInfo& table, std::size_t workers)
    : m_parts(workers, Part{0, std::vector<Running>(request.expressions.size())}) {
    for (const Expression& expression : request.expressions) {
        const StepPtr step = compileNumber(expression, table);
        m_inputs.push_back({toFloat(step), isExact(step->type) ? widened(step) : nullptr});
    }
}

void SummaryBuilder::add(Frame& frame, std::size_t worker) {
    Part& part = m_parts[worker];
    part.rows += static_cast<std::int64_t>(frame.size());
    for (std::size_t index = 0; index < m_inputs.size(); ++index) {
        const Input& input = m_inputs[index];
        const Reduction reduced = reduce(frame.evaluate(*input.real));
        Running chunk{reduced.moments, reduced.range.low, reduced.range.high};
        if (input.exact) {
            const Chunk exact = frame.evaluate(*input.exact);
            std::tie(chunk.min, chunk.max) = exact.type == DataType::Int64 ? exactExtremes<std::int64_t>(exact)
                                                                           : exactExtremes<std::uint64_t>(exact);
        } else if (input.real->type == DataType::Float32) {
            chunk.min = static_cast<float>(reduced.range.low);
            chunk.max = static_cast<float>(reduced.range.high);
        }
        part.columns[index].merge(chunk);
    }
}

Summary SummaryBuilder::result(double scale) const {
    Part whole{0, std::vector<Running>(m_inputs.size())};
    for (const Part& part : m_parts) {
        whole.rows += part.rows;
        for (std::size_t index = 0; index < m_inputs.size(); ++index) {
            whole.columns[index].merge(part.columns[index]);
        }
    }
    Summary summary{std::llround(static_cast<double>(whole.rows) * scale)};
    for (const Running& column : whole.columns) {
        const Moments& moments = column.moments;
        summary.columns.push_back({std::llround(moments.weight * scale), column.min, column.max,
                                   moments.weight == 0 ? nullNumber : moments.mean, std::sqrt(moments.variance())});
    }
    return summary;
}

} // namespace milliard
