#include "core/analysis/categories.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

#include <cmath>

namespace milliard {

CategoriesBuilder::CategoriesBuilder(const CategoriesRequest& request, const TableInfo& table, std::size_t workers)
    : m_expression(request.expression), m_text(requireText(compile(request.expression, table))), m_parts(workers) {}

void CategoriesBuilder::checkCount(std::size_t categories) const {
    if (categories > limits::categories) {
        fail("{} has more than {} different values, too many for a bar each", m_expression.text(),
             withCommas(limits::categories));
    }
}

void CategoriesBuilder::add(Frame& frame, std::size_t worker) {
    Counts& counts = m_parts[worker];
    const Chunk chunk = frame.evaluate(*m_text);
    const std::uint8_t* nulls = nullFlags(chunk);
    for (std::size_t row = 0; row < chunk.size; ++row) {
        if (nulls[row] == 0) {
            const std::string_view text = chunk.values<std::string_view>()[row];
            const auto known = counts.find(text);
            ++(known != counts.end() ? known : counts.emplace(text, 0).first)->second;
        }
    }
    checkCount(counts.size());
}

Categories CategoriesBuilder::result(double scale) const {
    Categories whole;
    for (const Counts& part : m_parts) {
        for (const auto& [text, count] : part) {
            whole.counts[text] += std::llround(static_cast<double>(count) * scale);
        }
    }
    checkCount(whole.counts.size());
    return whole;
}

} // namespace milliard
