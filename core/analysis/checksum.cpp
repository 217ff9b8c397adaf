#include "core/analysis/checksum.h"

#include "core/analysis/reduce.h"
#include "core/expr/compile.h"

namespace milliard {

ChecksumBuilder::ChecksumBuilder(const ChecksumRequest& request, const TableInfo& table, std::size_t workers)
    : m_parts(workers, Part{0, std::vector<Chunk>(request.expressions.size())}) {
    for (const Expression& expression : request.expressions) {
        m_inputs.push_back(compileNumber(expression, table));
    }
}

void ChecksumBuilder::add(Frame& frame, std::size_t worker) {
    Part& part = m_parts[worker];
    std::ranges::transform(m_inputs, part.chunks.begin(), [&](const StepPtr& input) { return frame.evaluate(*input); });
    part.sum += part.chunks.empty() ? 0 : checksum(part.chunks);
}

Checksum ChecksumBuilder::result(double /*scale*/) const {
    Checksum whole;
    for (const Part& part : m_parts) {
        whole.sum = (whole.sum + part.sum) % 256;
    }
    return whole;
}

} // namespace milliard
